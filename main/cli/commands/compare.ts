import { list } from '../../../shared/base/words';
import { finish } from '../../../shared/base/work';
import { prepareRun, runPipeline } from '../../../shared/engine/run';
import { compare, comparisonOf, type Comparison } from '../../../shared/insight/compare/comparison';
import { onEveryEngine, SCORE_HEADINGS, scoreTexts } from '../../../shared/insight/compare/words';
import type { Run } from '../../../shared/trace/reader/run';
import { comparedLines, printedRow } from '../comparison-lines';
import { print, printJson } from '../output';
import { pipelineCommand, withPipeline, type Overrides } from '../pipeline';
import { table } from '../table';

function* comparisonLines(comparison: Comparison): Generator<string> {
  const ran = comparison.sides.filter(({ score }) => score);
  yield* table(
    ['', ...SCORE_HEADINGS.map((heading) => heading.toLowerCase())],
    ran.map(({ title, score }) => [title, ...scoreTexts(score!)]),
  );
  yield '';
  for (const { title, inFile } of comparison.sides) {
    const { refusal, setAside = [] } = inFile;
    if (refusal) yield `${title} does not run: ${refusal}`;
    else if (setAside.length > 0) yield `${title} sets aside ${list(setAside)}.`;
  }
  yield* comparedLines(
    ran.map(({ title }) => title),
    comparison,
  );
}

const runOfFile = (file: string, options: Overrides): Promise<Run> =>
  withPipeline(file, options, ({ pipeline, loader }) => finish(runPipeline(pipeline, loader)));

async function twoFiles(files: string[], options: Overrides): Promise<Comparison> {
  const entrants = [];
  for (const [ticket, title] of files.entries())
    entrants.push({ title, ticket, run: await runOfFile(title, { ...options, shared: true }) });
  return finish(comparisonOf(entrants));
}

function everyEngine(file: string, options: Overrides): Promise<Comparison> {
  return withPipeline(file, options, ({ pipeline, loader }) => {
    // What no engine can read is bad input, not four refusals.
    finish(prepareRun(pipeline, loader));
    return finish(
      compare(
        { loader, run: () => undefined, hold: () => {} },
        onEveryEngine(pipeline).map((each, ticket) => ({ ...each, ticket })),
      ),
    );
  });
}

export const command = pipelineCommand('compare', 'print two pipelines, or one on every engine, side by side')
  .argument('[other]', 'another pipeline file or script')
  .option('--json', 'print the comparison as JSON')
  .action(async (file: string, other: string | undefined, options: Overrides & { json?: boolean }) => {
    const comparison = await (other === undefined
      ? everyEngine(file, options)
      : twoFiles([file, other], options));
    const sides = comparison.sides.map(({ title, score, inFile }) => ({ title, ...score, ...inFile }));
    return options.json
      ? printJson({ ...comparison, sides, rows: comparison.rows.map(printedRow) })
      : print(comparisonLines(comparison));
  });
