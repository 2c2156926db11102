import { BadInput } from '../../shared/base/problem';
import { plainText } from '../../shared/base/sentence';
import { list, quote } from '../../shared/base/words';
import { printedFinding, sinksOf } from '../../shared/insight/result';
import { explainSink } from '../../shared/insight/why/sink';
import type { Run } from '../../shared/trace/reader/run';
import { print, printJson } from './output';
import { findingLines } from './finding-lines';
import { table } from './table';

/** Prints how far the rows got on their way to a sink. */
export function printSink(run: Run, id: string, json?: boolean): Promise<void> {
  const explanation = explainSink(run, id);
  if (!explanation) {
    const ids = sinksOf(run).map((sink) => quote(sink.id));
    const hint = ids.length > 0 ? ` Give ${list(ids, 'or', 8)}.` : '';
    throw new BadInput({ message: `There is no sink ${quote(id)}.${hint}` });
  }
  const { sink, empty, title, stoppedAt = null, reread } = explanation;
  const verdict = plainText(explanation.verdict);
  const example = explanation.example && plainText(explanation.example);
  const findings = explanation.findings.map(printedFinding);
  const way = explanation.way.map(({ node, received, sent, ends, note }) => ({
    node,
    received,
    sent,
    ends,
    note,
  }));
  if (json) return printJson({ sink, empty, title, verdict, example, stoppedAt, reread, way, findings });
  const counts = table(
    ['node', 'in', 'out'],
    way.map(({ node, received, sent }) => [node, received, sent]),
  );
  const notes = ['', '', ...way.map(({ note }) => note)];
  return print([
    `${title}. ${verdict}`,
    ...(example ? [example] : []),
    '',
    ...counts.map((line, index) => `  ${line}  ${notes[index]}`.trimEnd()),
    ...(reread ? ['', 'The counts include rows that were read again.'] : []),
    ...(findings.length > 0 ? ['', ...findingLines(findings)] : []),
  ]);
}
