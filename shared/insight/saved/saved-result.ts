import { LazyList, type Listing } from '../../base/listing';
import { withLongNumbers } from '../../base/long-numbers';
import { attempt, BadInput, type SettingPath } from '../../base/problem';
import { isRow, type Value } from '../../base/values';
import { parseJson } from '../../graph/json';
import type { Run } from '../../trace/reader/run';
import { lateCounts, lazySinkRows, sinksOf, type RunResult, type SinkRow } from '../result';
import { outlineOf, type Marks } from './row-spans';

/** What a job did. Findings and metrics are left out: a newer Tidemark may tell those differently. */
export type SavedResult = Pick<RunResult<Listing<SinkRow>>, 'sinks' | 'late'>;

/** In order of name, so that moving a statement or a node changes nothing. */
export function resultToSave(run: Run): SavedResult {
  const byName = <Item>(entries: [string, Item][]): Record<string, Item> =>
    Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  return {
    sinks: byName(sinksOf(run).map((sink) => [sink.id, lazySinkRows(run, sink)])),
    late: byName(Object.entries(lateCounts(run)).filter(([, rows]) => rows > 0)),
  };
}

const CONFLICT = /^<{7} /m;

/** What a saved result is when a redirection failed or a merge did. To replace it loses nothing. */
export function isSpoiltResult(text: string): boolean {
  return text.trim() === '' || (/^\s*\{\s*(?:<{7} .*\s*)?"sinks"\s*:\s*\{/.test(text) && CONFLICT.test(text));
}

/** Reads a saved result, or all that `run --json` printed. Throws `BadInput`. */
export function parseSavedResult(text: string): SavedResult {
  if (text.trim() === '') throw new BadInput({ message: 'The file is empty.' });
  const conflict = CONFLICT.exec(text);
  if (conflict) {
    const place = `line ${text.slice(0, conflict.index).split('\n').length}`;
    throw new BadInput({ place, message: 'A merge left a conflict here.' });
  }
  // Another kind of file is not parsed, since a mistake would quote it, and it may hold secrets.
  if (!/^\s*\{/.test(text) || !text.includes('"sinks"')) throw new BadInput({ message: NOT_A_RESULT });
  const { outline, lists } = outlineOf(text);
  const refuse = (problem: BadInput): never => {
    // Only a parse of the whole tells where its JSON is at fault.
    parseJson(text);
    throw problem;
  };
  const checked = attempt(() => {
    const parsed = valueOf(outline);
    if (!isRow(parsed) || !isRow(parsed.sinks) || !isRow(parsed.late))
      throw new BadInput({ message: NOT_A_RESULT });
    const unread = new Set(lists);
    const sinks = Object.entries(parsed.sinks).map(([sink, list]) => {
      if (!Array.isArray(list)) throw mustBe('a list of rows', 'sinks', sink);
      const marks = lists[list[0] as number]!;
      unread.delete(marks);
      return [sink, rowsIn(text, marks, sink)];
    });
    for (const marks of unread) for (const item of itemsIn(text, marks)) parseJson(item);
    for (const [node, rows] of Object.entries(parsed.late))
      if (!Number.isInteger(rows)) throw mustBe('a number of rows', 'late', node);
    return { sinks: Object.fromEntries(sinks), late: parsed.late } as SavedResult;
  });
  return checked instanceof BadInput ? refuse(checked) : checked;
}

const NOT_A_RESULT = 'This is not a saved result, which is JSON with "sinks" and "late".';

const mustBe = (what: string, ...setting: SettingPath): BadInput =>
  new BadInput({ setting, message: `This must be ${what}.` });

const valueOf = (json: string): Value => withLongNumbers(parseJson(json) as Value, json);

const itemsIn = (text: string, marks: Marks): Listing<string> =>
  new LazyList(marks.length - 1, (index) => text.slice(marks.at(index) + 1, marks.at(index + 1)));

/** A row is tried against a few of its neighbours in turn. */
const REMEMBERED = 64;

/** They stay text, which takes a fraction of their memory, and are parsed when they are read. */
function rowsIn(text: string, marks: Marks, sink: string): Listing<SinkRow> {
  const items = itemsIn(text, marks);
  const isExact = new Uint8Array(items.length);
  for (let index = 0; index < items.length; index++) {
    const item = items.at(index)!;
    const row = parseJson(item);
    if (!isSinkRow(row))
      throw mustBe('a row such as {"at": 1000, "record": {"id": 1}}', 'sinks', sink, index);
    isExact[index] = Number(withLongNumbers(row, item) === row);
  }
  const recent: { index: number; row: SinkRow }[] = [];
  return new LazyList(items.length, (index) => {
    const slot = index % REMEMBERED;
    if (recent[slot]?.index !== index) {
      const item = items.at(index)!;
      recent[slot] = { index, row: (isExact[index] ? JSON.parse(item) : valueOf(item)) as SinkRow };
    }
    return recent[slot].row;
  });
}

function isSinkRow(row: unknown): boolean {
  if (!isRow(row)) return false;
  const { at, record, pane = {}, change = '' } = row;
  return typeof at === 'number' && isRow(record) && isRow(pane) && typeof change === 'string';
}
