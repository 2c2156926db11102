import { built } from '../../main/host/places';
import { verifyScripts } from '../../main/flink/scripts';
import { root } from '../../scripts/built.mjs';
import { finish } from '../../shared/base/work';
import { scriptCheck } from '../../shared/export/verify/script';
import { describeVerdict, detailsOf } from '../../shared/export/verify/verdict';
import { inlineLoader } from '../../shared/input/inline-loader';

// This code runs from its source, where nothing is built beside it.
built.mavenKeeper = `${root}dist/main/maven-keeper.js`;

/**
 * Verifies jobs in one JVM. Each is `{ expected, scripted?, sinks?, loader? }`, as `scriptCheck` takes them.
 * Gives their agreements, each with `said`: the verdict and its details as the command line words them.
 */
export async function onFlink(jobs) {
  const checks = jobs.map(({ loader = inlineLoader, ...job }) => finish(scriptCheck(job, loader)));
  const agreements = await verifyScripts(checks, { onProgress: () => {} });
  return agreements.map((each) => ({
    ...each,
    said: [describeVerdict(each), ...detailsOf(each)].join('\n'),
  }));
}

export const AGREES = /^Flink 2\.2 agrees on ([1-9][\d,]*) of \1 results?\.$/;
