import { lazily, type Listing } from '../../../shared/base/listing';
import { count } from '../../../shared/base/words';
import { finish } from '../../../shared/base/work';
import { runPipeline } from '../../../shared/engine/run';
import { lazyResultOf } from '../../../shared/insight/result';
import { differenceOf, rowKeyOf, type Difference } from '../../../shared/insight/saved/difference';
import { resultToSave, type SavedResult } from '../../../shared/insight/saved/saved-result';
import type { Run } from '../../../shared/trace/reader/run';
import { annotate, annotateBadInput } from '../github/annotation';
import { placesIn } from '../github/places';
import { NamedBadInput, print, printJson } from '../output';
import { withPipeline, type Format, type OpenPipeline, type Overrides } from '../pipeline';
import { lateLine, sinkLines } from './difference-lines';
import { BadSavedFile, readSavedFile, readToReplace, writeSavedFile } from './saved-file';

const ROWS_SHOWN = 5;

interface Options extends Overrides {
  expect: string;
  update?: boolean;
  all?: boolean;
  format: Format;
}

interface Outcome {
  status: 'same' | 'differs' | 'updated' | 'created';
  run: Run;
  actual: SavedResult;
  difference: Difference;
}

/** Runs a job, and holds its result against a saved one or saves it. */
export async function runExpecting(file: string, options: Options): Promise<void> {
  try {
    await withPipeline(file, options, async (job) => {
      const outcome = await outcomeOf(job, options);
      if (outcome.status === 'differs') process.exitCode = 1;
      await report(file, outcome, options);
    });
  } catch (error) {
    if (options.format === 'github' && error instanceof NamedBadInput)
      await annotateBadInput(error, error instanceof BadSavedFile ? options.expect : file);
    throw error;
  }
}

async function outcomeOf(job: OpenPipeline, { expect, update }: Options): Promise<Outcome> {
  const expected = await (update ? readToReplace(expect, job) : readSavedFile(expect));
  const run = finish(runPipeline(job.pipeline, job.loader));
  const actual = resultToSave(run);
  const difference = expected
    ? differenceOf(expected, actual, (id) => rowKeyOf(run.node(id)))
    : { sinks: [], late: [] };
  // A file that says the same is not written, so it keeps the layout that a formatter gave it.
  if (expected && difference.sinks.length + difference.late.length === 0)
    return { status: 'same', run, actual, difference };
  if (update) await writeSavedFile(expect, actual);
  return { status: !update ? 'differs' : expected ? 'updated' : 'created', run, actual, difference };
}

async function report(file: string, outcome: Outcome, { expect, format, all }: Options): Promise<void> {
  const { status, run, difference } = outcome;
  const most = all ? Infinity : ROWS_SHOWN;
  if (format === 'json')
    return printJson({ ...lazyResultOf(run), expect: { status, ...cutShort(difference, most) } });
  const parts = [
    ...difference.sinks.map((each) => ({
      node: each.sink,
      lines: sinkLines(each, run.node(each.sink), most),
    })),
    ...difference.late.map((each) => ({ node: each.node, lines: [lateLine(each)] })),
  ];
  const find = placesIn(file);
  for (const { node, lines } of parts) {
    if (format === 'github' && status === 'differs')
      await annotate({
        severity: 'error',
        title: `Differs from ${expect}`,
        lines: [...lines],
        file,
        span: find({ node }),
      });
    else {
      await print(lines);
      await print(['']);
    }
  }
  return print([verdict(outcome, expect)]);
}

function verdict({ status, actual }: Outcome, file: string): string {
  const sinks = Object.values(actual.sinks);
  const rows = sinks.reduce((sum, { length }) => sum + length, 0);
  const size = `${count(rows, 'row')} in ${count(sinks.length, 'sink')}`;
  return {
    same: `The result matches ${file}: ${size}.`,
    differs: `The result differs from ${file}. If it should, run this with --update.`,
    updated: `Updated ${file}: ${size}.`,
    created: `Wrote ${file}: ${size}.`,
  }[status];
}

/** Each list of rows as its count, and the first `most` of them. */
function cutShort({ sinks, late }: Difference, most: number): object {
  const cut = (rows: Listing<object>): object => ({ count: rows.length, rows: lazily(rows, most) });
  return {
    sinks: sinks.map((each) => ({
      ...each,
      missing: cut(each.missing),
      new: cut(each.new),
      changed: cut(each.changed),
      moved: cut(each.moved),
    })),
    late,
  };
}
