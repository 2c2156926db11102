import { groupBy } from '../../base/group-by';
import { BadInput } from '../../base/problem';
import type { Parts } from '../../base/threads';
import { ready, saying, type Work } from '../../base/work';
import { Shortage } from '../../engine/memory';
import { runPipeline, type Detail } from '../../engine/run';
import type { Finding } from '../../explanation/finding';
import type { Loader } from '../../input/loader';
import type { Pipeline } from '../../schema/pipeline';
import { scriptDiff, type DiffLine } from '../../sql/diff';
import type { Run } from '../../trace/reader/run';
import { findingsOf } from '../findings';
import { heldRun, type JobContext } from '../job-context';
import { atLeast } from '../least-detail';
import { rerun, type Reruns } from '../reruns';
import { distinct, remediesFor, searchFor, type Trial } from './candidates';
import { costsOf } from './costs';
import { GAINS } from './gains';

/** How many reruns to reckon with, before a run has shown its findings. */
const USUAL_TRIALS = 4;

/** Some edits that were run, and helped. */
export interface Fix extends Pick<Trial, 'edits' | 'pipeline'> {
  title: string;
  /** Clauses, such as "keeps all 14 rows" and "results come 7s later". */
  gain: string;
  cost: string;
  /** The edits that it makes to a script. */
  diff?: DiffLine[];
}

/** A place among the fixes of some findings: which finding, and how far down its list. */
interface Place {
  of: number;
  rank: number;
}

type Placed = Place & { fix: Fix };

/** Undefined if the rerun gained nothing. */
function weigh(
  run: Run,
  after: Run,
  finding: Finding,
  { candidate, edits, pipeline }: Trial,
): Fix | undefined {
  const { code } = finding;
  const gain = candidate.gain
    ? candidate.gain(after)
    : GAINS[code]!(run, after, run.node(finding.node!)!, code);
  if (gain === undefined) return undefined;
  const costs = [
    ...(code === 'estimated-arrival' ? [] : costsOf(run, after, finding, candidate)),
    candidate.catch,
  ];
  const cost = costs.filter(Boolean).join('; ') || 'none on these rows';
  const diff =
    pipeline.script === run.pipeline.script ? undefined : scriptDiff(run.pipeline.script!, pipeline.script!);
  return { title: candidate.title, gain, cost, edits, diff, pipeline };
}

/** A part for each search, and one for each edit, however many findings it might help with. */
function partsFor(run: Run, findings: readonly Finding[], loader: Loader): Parts<Placed[]> {
  const briefly = atLeast('flow');
  const tryOut = (alike: readonly (Trial & Place)[]): Work<Placed[]> =>
    briefly((detail) => weighed(alike, detail));
  function* weighed(alike: readonly (Trial & Place)[], detail: Detail): Work<Placed[]> {
    try {
      const after = yield* runPipeline(alike[0]!.pipeline, loader, detail);
      // A loop cuts a run short, which looks like less of any finding.
      if (after.loop) return [];
      return alike.flatMap(({ of, rank, ...trial }) => {
        const fix = weigh(run, after, findings[of]!, trial);
        return fix ? { of, rank, fix } : [];
      });
    } catch (error) {
      // An edit that this graph or engine refuses is no fix. One that memory was too short for may be.
      if (error instanceof BadInput && !(error instanceof Shortage)) return [];
      throw error;
    }
  }
  function* searched(trials: Work<Trial[]>, of: number): Work<Placed[]> {
    const found: Placed[] = [];
    for (const trial of yield* trials) found.push(...(yield* tryOut([{ ...trial, of, rank: -1 }])));
    return found;
  }
  const searches = findings.flatMap((finding, of) => {
    const search = searchFor(run, finding);
    return search ? () => saying('Trying times to live', searched(search(loader), of)) : [];
  });
  const trials = findings.flatMap((finding, of) =>
    remediesFor(run, finding).map((trial, rank) => ({ ...trial, of, rank })),
  );
  const byEdits = groupBy(trials, ({ edits }) => JSON.stringify(edits));
  return [
    ...searches,
    ...Array.from(byEdits.values(), (alike) => () => saying('Trying fixes', tryOut(alike))),
  ];
}

function fixesOf(finding: number, found: readonly Placed[][]): Fix[] {
  const own = found.flat().filter(({ of }) => of === finding);
  return distinct(own.sort((a, b) => a.rank - b.rank).map(({ fix }) => fix));
}

interface Asked {
  pipeline: Pipeline;
  /** One finding of a run that was made earlier, with that run's length. Without it, all. */
  only?: { finding: Finding; frames: number };
}

/** Each thread makes the first run too, since an edit is weighed against its whole trace. */
export const FIXES: Reruns<Asked, Placed[]> = {
  kind: 'fixes',
  *parts(loader, { pipeline, only }) {
    const run = yield* runPipeline(pipeline, loader);
    if (only && only.frames !== run.frames.last) throw new Error('The rows have changed since that run.');
    return partsFor(run, only ? [only.finding] : findingsOf(run), loader);
  },
};

/** Runs each edit that might help with a finding, and keeps those that do. */
export function* fixesFor(run: Run, finding: Finding, loader: Loader): Work<Fix[]> {
  const parts = partsFor(run, [finding], loader);
  const asked = { pipeline: run.pipeline, only: { finding, frames: run.frames.last } };
  // In the time that another thread takes over the first run and one more, this one has made two.
  const runs = parts.length > 2 ? parts.length : 1;
  return fixesOf(0, yield* rerun(FIXES, asked, { loader, pipeline: run.pipeline, runs, here: ready(parts) }));
}

/** Runs a pipeline, and gives each finding with its fixes. */
export function* findingsWithFixes(
  pipeline: Pipeline,
  loader: Loader,
): Work<{ finding: Finding; fixes: Fix[] }[]> {
  let findings: Finding[] = [];
  function* here(): Work<Parts<Placed[]>> {
    const run = yield* runPipeline(pipeline, loader);
    return partsFor(run, (findings = findingsOf(run)), loader);
  }
  const found = yield* rerun(FIXES, { pipeline }, { loader, pipeline, runs: USUAL_TRIALS, here: here() });
  return findings.map((finding, index) => ({ finding, fixes: fixesOf(index, found) }));
}

export function* fixesJob(
  context: JobContext,
  { ticket, code, node }: { ticket: number; code: string; node?: string },
): Work<Fix[]> {
  const run = heldRun(context, ticket);
  const finding = findingsOf(run).find((each) => each.code === code && each.node === node);
  return finding ? yield* fixesFor(run, finding, context.loader) : [];
}
