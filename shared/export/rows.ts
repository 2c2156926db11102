import Papa from 'papaparse';
import { BadInput } from '../base/problem';
import { asNumber, asText, type Value } from '../base/values';
import { formatNumber, quote } from '../base/words';
import type { Work } from '../base/work';
import type { GraphNode } from '../model/graph';
import type { JobContext } from '../protocol/job-context';
import { visibleRows } from '../trace/output';
import type { Run } from '../trace/run';

export type RowFormat = 'csv' | 'jsonl';

const ROWS_PER_PAUSE = 2000;
/** The text crosses to the window as one message. */
const MAX_CHARACTERS = 200 * 2 ** 20;
/** A spreadsheet takes a cell that starts so for a formula, also behind white space. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;

function cellOf(value: Value | undefined): Value {
  if (value === undefined || value === null) return '';
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  const text = asText(value);
  // A quoted negative number is no formula, but a phone number would lose its plus.
  const negative = text.startsWith('-') && asNumber(text) !== undefined;
  return FORMULA.test(text) && !negative ? `'${text}` : text;
}

const csvLines = (rows: (Value | undefined)[][]): string =>
  `${Papa.unparse(rows.map((row) => row.map(cellOf)))}\r\n`;

/**
 * The rows that a reader of a sink sees when the run is over. A JSON line is as in `tidemark run --json`.
 * CSV has the records' fields, then when each row became visible and how its pane was timed.
 */
export function* exportRows(run: Run, sink: GraphNode, format: RowFormat): Work<string> {
  const { records } = run;
  const rows = visibleRows(run, sink);
  const passes = format === 'csv' ? 2 : 1;
  function* inBatches(pass: number, take: (batch: typeof rows) => void): Work<void> {
    for (let from = 0; from < rows.length; from += ROWS_PER_PAUSE) {
      take(rows.slice(from, from + ROWS_PER_PAUSE));
      yield { doing: `Exporting ${sink.name}`, done: (pass + from / rows.length) / passes };
    }
  }
  let text = '';
  const append = (lines: string): void => {
    text += lines;
    if (text.length <= MAX_CHARACTERS) return;
    const message = `Its ${formatNumber(rows.length)} rows take over ${MAX_CHARACTERS / 2 ** 20} MB. Export them with tidemark run --json.`;
    throw new BadInput({ node: sink.id, message });
  };

  if (format === 'jsonl') {
    yield* inBatches(0, (batch) => {
      for (const { at, record } of batch)
        append(`${JSON.stringify({ at, record: records.row(record), pane: records.pane(record) })}\n`);
    });
    return text;
  }

  const found = new Set<string>();
  yield* inBatches(0, (batch) => {
    for (const { record } of batch) for (const field of Object.keys(records.row(record))) found.add(field);
  });
  const fields = [...found];
  const free = (name: string): string => (found.has(name) ? free(`_${name}`) : name);
  const hasPanes = rows.some(({ record }) => records.pane(record));
  append(csvLines([[...fields, ...['visibleAt', ...(hasPanes ? ['timing', 'retraction'] : [])].map(free)]]));
  const cellsOf = ({ at, record }: (typeof rows)[number]): (Value | undefined)[] => {
    const [row, pane] = [records.row(record), records.pane(record)];
    return [
      ...fields.map((field) => (Object.hasOwn(row, field) ? row[field] : undefined)),
      new Date(at).toISOString(),
      ...(hasPanes ? [pane?.timing, pane?.retraction] : []),
    ];
  };
  yield* inBatches(1, (batch) => append(csvLines(batch.map(cellsOf))));
  return text;
}

export function* exportRowsJob(
  context: JobContext,
  { run: ticket, sink: id, format }: { run: number; sink: string; format: RowFormat },
): Work<string> {
  const run = context.run(ticket);
  const sink = run?.node(id);
  if (!run || !sink)
    throw new BadInput({ message: `The pipeline changed before ${quote(id)} was exported. Try again.` });
  return yield* exportRows(run, sink, format);
}
