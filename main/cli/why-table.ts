import { BadInput } from '../../shared/base/problem';
import { plainText, type Sentence } from '../../shared/base/sentence';
import { valueInWords } from '../../shared/base/value-words';
import { count, formatNumber, list, quote } from '../../shared/base/words';
import { namingOf } from '../../shared/explanation/naming';
import { inputsOf } from '../../shared/insight/why/inputs';
import { namesFields, unknownFieldIn } from '../../shared/insight/why/matching';
import { explainMissing, type Miss, type Missing } from '../../shared/insight/why/missing';
import {
  explainTableRow,
  formerly,
  rowsMatching,
  type RowExplanation,
  type RowMark,
  type Version,
} from '../../shared/insight/why/table-row';
import type { GraphNode } from '../../shared/schema/graph';
import { Run } from '../../shared/trace/reader/run';
import { print, printJson } from './output';

/** So many rows are explained, and so many of a row's inputs and versions are printed as text. */
const MOST_ROWS = 10;
const MOST_LINES = 40;

const SIGNS = { inserted: '+', updated: '~', deleted: '-' };

const fieldsText = ({ fields }: Version): string =>
  fields.map(({ name, text, was }) => `${name} ${was === undefined ? '' : `${was} → `}${text}`).join(' · ');

function* explanationLines(
  { title, verdict, fields, steps, inputs, versions, earlier }: RowExplanation,
  [had, ...then]: Sentence[],
): Generator<string> {
  yield `${title}: ${fields.map((field) => field.join(' ')).join(' · ')}`;
  yield plainText(verdict);
  if (had) yield* ['', plainText(had), ...then.map((step) => `  ${plainText(step)}`)];
  yield* ['', 'Made from:', ...steps.map((step) => `  ${plainText(step)}`)];
  for (const { name, total, rows } of inputs) {
    yield* rows.map((row) => `  ${row.name}: ${row.text}`);
    if (total > rows.length) yield `  and ${formatNumber(total - rows.length)} more of ${name}`;
  }
  yield* ['', 'Versions:'];
  if (earlier > 0) yield `  ${formatNumber(earlier)} earlier, then:`;
  for (const version of versions) {
    yield `  ${SIGNS[version.difference]} ${version.time} (frame ${version.frame}) ${version.difference} ${fieldsText(version)}`.trimEnd();
    yield `      ${plainText(version.cause)}`;
  }
}

function printed({ mark, title, verdict, stands, fields, steps, inputs, versions }: RowExplanation): object {
  return {
    node: mark.node,
    title,
    verdict: plainText(verdict),
    stands,
    fields: Object.fromEntries(fields),
    steps: steps.map(plainText),
    inputs: inputs.flatMap(({ rows }) => rows.map(({ source, row }) => ({ source, row }))),
    versions: versions.map(({ difference, frame, fields: own, cause, input }) => ({
      difference,
      frame,
      fields: Object.fromEntries(own.map(({ name, text }) => [name, text])),
      cause: plainText(cause),
      input: input ? { source: input.source, row: input.row } : null,
    })),
  };
}

function* missingLines({ misses, more, limit }: Missing): Generator<string> {
  if (limit) yield limit;
  else if (misses.length === 0) yield 'No record on the way to it had such fields either.';
  for (const { name, text, reason } of misses) yield* ['', `${name}: ${text}`, `  ${plainText(reason)}`];
  if (more) yield* ['', 'There are more such records. Narrow them with --where.'];
}

/** In the form of a row that has no versions. */
function printedMiss(
  run: Run,
  { id }: GraphNode,
  { node, record, name, reason, end }: Miss,
  limit?: string,
): object {
  const naming = namingOf(run);
  const { rows } = inputsOf(run, record, run.frames.last);
  return {
    node: id,
    title: `${name} never came out`,
    verdict: plainText(reason),
    stands: false,
    fields: Object.fromEntries(naming.fields(record, valueInWords)),
    steps: limit ? [limit] : [],
    inputs: Array.from(rows, (row) => ({ source: run.makerOf(row).id, row: naming.rowNumber(row) })),
    versions: [],
    stoppedAt: node,
    end: end ?? null,
  };
}

/** Prints what made the rows of a sink's or a node's table that have some fields. With none given, all rows. */
export function printTableRows(
  run: Run,
  id: string,
  where: string | undefined,
  json?: boolean,
): Promise<void> {
  const node = run.node(id);
  if (!node) {
    const ids = run.graph.nodes.map((each) => quote(each.id));
    throw new BadInput({ message: `There is no node ${quote(id)}. Give ${list(ids, 'or', 12)}.` });
  }
  const fields = node.stream.fields ?? [];
  if (where !== undefined && !namesFields(where, fields)) {
    const message = `--where takes fields and their values, such as "${fields[0] ?? 'id'}=1", with commas between. ${quote(id)} has ${list(fields, 'and', 12)}.`;
    throw new BadInput({ message });
  }
  const marks = rowsMatching(run, { node: id }, where);
  const explain = (mark: RowMark, index: number): RowExplanation =>
    explainTableRow(run, {
      mark,
      frame: run.frames.last,
      most: json ? Infinity : MOST_LINES,
      isBrief: index >= MOST_ROWS,
    })!;
  if (marks.length === 0 && where !== undefined) {
    const missing = explainMissing(run, node, where);
    const unknown = missing.misses.length === 0 && unknownFieldIn(where, fields);
    if (unknown)
      throw new BadInput({
        message: `--where names ${quote(unknown)}, but ${quote(id)} has no such field. It has ${list(fields, 'and', 12)}.`,
      });
    return json
      ? printJson(missing.misses.map((miss) => printedMiss(run, node, miss, missing.limit)))
      : print([`${node.name} never had a row with ${where}.`, ...missingLines(missing)]);
  }
  if (json) return printJson(marks.map((mark, index) => printed(explain(mark, index))));
  if (marks.length === 0) return print([`${node.name} never had a row.`]);
  const more = marks.length - MOST_ROWS;
  return print([
    ...marks
      .slice(0, MOST_ROWS)
      .flatMap((mark, index) => [
        ...(index > 0 ? [''] : []),
        ...explanationLines(explain(mark, index), where === undefined ? [] : formerly(run, mark, where)),
      ]),
    ...(more > 0
      ? ['', `And ${count(more, 'more row')}. Narrow them with --where, or get all with --json.`]
      : []),
  ]);
}
