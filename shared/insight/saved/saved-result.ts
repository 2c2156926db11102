import { withLongNumbers } from '../../base/long-numbers';
import { BadInput, type SettingPath } from '../../base/problem';
import { isRow } from '../../base/values';
import { parseJson } from '../../graph/json';
import type { Run } from '../../trace/reader/run';
import { lateCounts, sinkRows, sinksOf, type RunResult } from '../result';

/** What a job did. Findings and metrics are left out: a newer Tidemark may tell those differently. */
export type SavedResult = Pick<RunResult, 'sinks' | 'late'>;

/** In order of name, so that moving a statement or a node changes nothing. */
export function resultToSave(run: Run): SavedResult {
  const byName = <Item>(entries: [string, Item][]): Record<string, Item> =>
    Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  return {
    sinks: byName(sinksOf(run).map((sink) => [sink.id, sinkRows(run, sink)])),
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
  const parsed = /^\s*\{/.test(text) && text.includes('"sinks"') && withLongNumbers(parseJson(text), text);
  if (!isRow(parsed) || !isRow(parsed.sinks) || !isRow(parsed.late))
    throw new BadInput({ message: 'This is not a saved result, which is JSON with "sinks" and "late".' });
  const refusal = (what: string, ...setting: SettingPath): BadInput =>
    new BadInput({ setting, message: `This must be ${what}.` });
  for (const [sink, rows] of Object.entries(parsed.sinks)) {
    if (!Array.isArray(rows)) throw refusal('a list of rows', 'sinks', sink);
    const odd = rows.findIndex((row) => !isSinkRow(row));
    if (odd >= 0) throw refusal('a row such as {"at": 1000, "record": {"id": 1}}', 'sinks', sink, odd);
  }
  for (const [node, rows] of Object.entries(parsed.late))
    if (!Number.isInteger(rows)) throw refusal('a number of rows', 'late', node);
  return { sinks: parsed.sinks, late: parsed.late } as unknown as SavedResult;
}

function isSinkRow(row: unknown): boolean {
  if (!isRow(row)) return false;
  const { at, record, pane = {}, change = '' } = row;
  return typeof at === 'number' && isRow(record) && isRow(pane) && typeof change === 'string';
}
