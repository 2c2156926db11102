import { BadInput } from '../../shared/base/problem';
import { plainText } from '../../shared/base/sentence';
import { count, quote } from '../../shared/base/words';
import { rowsNumbered } from '../../shared/input/events';
import { explainRow } from '../../shared/insight/why';
import type { Explanation } from '../../shared/insight/why/explanation';
import { numberedRows, whyUnread } from '../../shared/insight/why/unread';
import type { Run } from '../../shared/trace/reader/run';
import { print, printJson } from './output';
import { table } from './table';

function* explanationLines({
  title,
  mark,
  about,
  verdict,
  figures,
  causes,
  onward,
}: Explanation): Generator<string> {
  yield `${title} (${[`at ${mark.node}`, about].filter(Boolean).join(' · ')})`;
  yield plainText(verdict);
  yield '';
  const rows = figures.map(({ name, value, note }) => [name, plainText([value]), note]);
  yield* table(['', '', ''], rows)
    .slice(2)
    .map((line) => `  ${line}`);
  yield '';
  yield* causes.map(({ sentence }, index) => `  ${index + 1}. ${plainText(sentence)}`);
  if (onward.length > 0) yield* ['', 'From there on:'];
  yield* onward.map(({ node, sentence }) => `  ${node}: ${plainText(sentence)}`);
}

/** The row's later explanations tell their own way, so an earlier one need not. */
function withoutRepeats(explanations: readonly Explanation[]): Explanation[] {
  const told = new Set(explanations.map(({ mark }) => JSON.stringify(mark)));
  return explanations.map((each) => {
    // Stops come depth first, so those that follow from one are the deeper ones after it.
    let skipFrom = Infinity;
    const onward = each.onward.filter(({ mark, depth }) => {
      if (depth <= skipFrom) skipFrom = told.has(JSON.stringify(mark)) ? depth : Infinity;
      return depth < skipFrom;
    });
    return { ...each, onward };
  });
}

/** Prints what became of a source's row, counted from 1. */
export function printRow(run: Run, id: string, row: number, json?: boolean): Promise<void> {
  const events = run.sources.get(run.node(id)?.index ?? -1);
  if (!events) throw new BadInput({ message: `There is no source ${quote(id)}.` });
  const rows = numberedRows(events);
  if (row > rows)
    throw new BadInput({
      message: `--row ${row} is past the end of ${quote(id)}, which has ${count(rows, 'row')}.`,
    });
  const explanations = explainRow(run, run.node(id)!, row - 1);
  const reason = (): string => whyUnread(run, run.node(id)!, row);
  if (json && rowsNumbered(events, row).length === 0) {
    const [title, verdict] = [`Row ${row} gave no change`, `It ${reason()}.`];
    return printJson([{ node: id, title, verdict, causes: [], end: 'absorbed', onward: [] }]);
  }
  if (json) {
    return printJson(
      explanations.map(({ mark, title, verdict, causes, end, onward }) => ({
        node: mark.node,
        title,
        verdict: plainText(verdict),
        causes: causes.map(({ sentence }) => plainText(sentence)),
        end,
        onward: onward.map((stop) => ({
          node: stop.node,
          end: stop.end,
          sentence: plainText(stop.sentence),
        })),
      })),
    );
  }
  if (explanations.length > 0)
    return print(
      withoutRepeats(explanations).flatMap((each, index) => [
        ...(index > 0 ? [''] : []),
        ...explanationLines(each),
      ]),
    );
  return print([`Row ${row} ${reason()}.`]);
}
