import { roughDuration } from '../../base/duration';
import { groupBy } from '../../base/group-by';
import { firstIndex } from '../../base/search';
import { count } from '../../base/words';
import type { Finding } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { noMatches, pairsFrom, type Meeting } from '../../explanation/no-matches';
import type { GraphNode } from '../../schema/graph';
import { Closing, Fate } from '../../trace/decisions';
import { NEVER } from '../../trace/frames';
import { NO_ENTRY } from '../../trace/logs/entries';
import { markOf, type Mark } from '../../trace/mark';
import type { Reception } from '../../trace/reader/node-reader';
import { outcomeAt } from '../../trace/reader/outcome';
import type { Run } from '../../trace/reader/run';
import { NO_RECORD } from '../../trace/records';
import type { enrich } from './type';

export type EnrichNode = GraphNode<(typeof enrich)['settings']>;

/** A left record being looked up. */
interface Lookup {
  record: number;
  key: number;
  frame: number;
  /** The version that it met, if any. */
  version: number;
}

/** Goes through those that no crash rolled back. */
function forEachLookup(run: Run, node: EnrichNode, visit: (lookup: Lookup) => void): void {
  const reader = run.of(node);
  const { received, entries, sent } = reader;
  const keys = new Int32Array(run.records.count);
  const add = (record: number, frame: number, version = NO_RECORD): void => {
    if (reader.undoneAt(frame) === NEVER) visit({ record, key: keys[record]!, frame, version });
  };
  for (let at = 0; at < received.length; at++) {
    if (received.input.at(at) === 0) keys[received.record.at(at)] = received.key.at(at);
    if (received.fate.at(at) === Fate.Unmatched) add(received.record.at(at), received.frame.at(at));
  }
  for (let at = 0; at < entries.length; at++) {
    // A savepoint brings records that this run never received.
    if (entries.input.at(at) === 0) keys[entries.record.at(at)] = entries.key.at(at);
    if (entries.closing.at(at) === Closing.Unmatched) add(entries.record.at(at), entries.closed.at(at));
  }
  for (let at = 0; at < sent.length; at++) {
    const pair = sent.record.at(at);
    add(run.records.parent(pair), sent.frame.at(at), run.records.parent(pair, 1));
  }
}

/** The lookups that had an older version, or none, with the entry of the one that they lacked. Earliest first. */
function missedVersions(run: Run, node: EnrichNode): (Lookup & { wanted: number })[] {
  // Each run of a batch starts from nothing.
  if (run.graph.run.engine === 'batch') return [];
  const reader = run.of(node);
  const { input, key, start, opened, restoredFrom, length } = reader.entries;
  const all = Array.from({ length }, (_, entry) => entry).filter(
    (entry) =>
      input.at(entry) === 1 &&
      restoredFrom.at(entry) === NO_ENTRY &&
      reader.undoneAt(opened.at(entry)) === NEVER,
  );
  const byEventTime = node.settings.time === 'event';
  const tables = groupBy(byEventTime ? all.sort((a, b) => start.at(a) - start.at(b)) : all, (entry) =>
    key.at(entry),
  );
  const missed: (Lookup & { wanted: number })[] = [];
  forEachLookup(run, node, (lookup) => {
    const versions = tables.get(lookup.key) ?? [];
    const time = run.records.time(lookup.record);
    // By processing time any version will do.
    const wanted = byEventTime
      ? versions[firstIndex(0, versions.length, (index) => start.at(versions[index]!) > time) - 1]
      : versions[0];
    if (wanted === undefined) return;
    const met =
      lookup.version !== NO_RECORD && (!byEventTime || run.records.time(lookup.version) === start.at(wanted));
    if (!met) missed.push({ ...lookup, wanted });
  });
  return missed.sort((a, b) => a.frame - b.frame);
}

/** What kept a lookup from its version. */
function describeMiss(run: Run, node: EnrichNode, miss: Lookup & { wanted: number }): string {
  const name = namingOf(run);
  const { record, opened } = run.of(node).entry(miss.wanted);
  const when =
    opened < miss.frame
      ? `had been discarded at ${name.at(run.of(node).latestOf(miss.wanted).closed)}`
      : `came only ${name.at(opened) === name.at(miss.frame) ? 'just after' : `at ${name.at(opened)}`}`;
  return `${name.record(miss.record)} was looked up at ${name.at(miss.frame)}, and its version, ${name.record(record)}, ${when}`;
}

/** Undefined for a record from a savepoint. */
function markFor(run: Run, node: EnrichNode, { record, frame }: Lookup): Mark | undefined {
  const reception = run.of(node).lastReceptionOf(record, frame);
  return reception && markOf(reception);
}

function whyApart(run: Run, node: EnrichNode, meetings: Meeting[]): [string, Reception] | undefined {
  const [miss] = missedVersions(run, node);
  if (miss)
    return [
      `the versions were not there in time: ${describeMiss(run, node, miss)}`,
      run.of(node).lastReceptionOf(miss.record, miss.frame) ?? meetings[0]![0][0]!,
    ];
  const timeOf = ({ record }: Reception): number => run.records.time(record);
  const [nearest] = meetings
    .map(([lefts, rights]) => ({
      left: lefts.reduce((a, b) => (timeOf(b) > timeOf(a) ? b : a)),
      right: rights.reduce((a, b) => (timeOf(b) < timeOf(a) ? b : a)),
    }))
    .map((ends) => ({ ...ends, gap: timeOf(ends.right) - timeOf(ends.left) }))
    .sort((a, b) => a.gap - b.gap);
  const { left, right, gap } = nearest!;
  const name = namingOf(run);
  if (gap > 0 && node.settings.time === 'event')
    return [
      `each key's versions begin after its last record: at the nearest, ${name.record(right.record)} happened ${roughDuration(gap)} after ${name.record(left.record)}`,
      left,
    ];
  // It has a version, and either still waits for it or is told of by another finding.
  return outcomeAt(run, right).end === 'null-key' ? ['the only key on both sides is null', right] : undefined;
}

function missedMatches(run: Run, node: EnrichNode): Finding[] {
  const missed = pairsFrom(run, node) > 0 ? missedVersions(run, node) : [];
  if (!missed[0]) return [];
  const was = missed.length > 1 ? 'were' : 'was';
  const hadNone = missed.filter(({ version }) => version === NO_RECORD).length;
  const what = [
    hadNone < missed.length && 'got an outdated version',
    hadNone > 0 && (node.settings.unmatched === 'drop' ? `${was} dropped` : 'got no version'),
  ]
    .filter(Boolean)
    .join(' or ');
  return [
    {
      code: 'missed-matches',
      severity: 'warning',
      node: node.id,
      message: `${count(missed.length, 'record')} at ${node.name} ${what}, though the table has the right one: ${describeMiss(run, node, missed[0])}.`,
      frame: missed[0].frame,
      mark: markFor(run, node, missed[0]),
      amount: missed.length,
    },
  ];
}

export function enrichFindings(run: Run, node: EnrichNode): Finding[] {
  return [...noMatches(run, node, (meetings) => whyApart(run, node, meetings)), ...missedMatches(run, node)];
}
