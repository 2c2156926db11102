import { memo } from '../../../base/memo';
import { say, toned } from '../../../base/sentence';
import { identity } from '../../../base/values';
import { count } from '../../../base/words';
import { namingOf } from '../../../explanation/naming';
import type { GraphNode } from '../../../schema/graph';
import type { Firing, NodeReader } from '../../../trace/reader/node-reader';
import { isRejected } from '../../../trace/reader/outcome';
import { firstReadOf } from '../../../trace/reader/reads';
import type { Run } from '../../../trace/reader/run';
import { NO_RECORD } from '../../../trace/records';
import { search } from './absence';
import { about, endingOf, markFor, nameOf, type Held, type Lead } from './lead';
import { leftOut } from './left-out';
import { bySubject, membersOf, subjectIn } from './members';
import { nodeIn, otherSetting } from './nodes';
import { editedRow, lastReadOf } from './rows';

/** So many of the records that only one side has are followed. */
const MOST_FOLLOWED = 12;

const fieldsOf = ({ run, record }: Held): string => identity(run.records.row(record));

/** Why two sides' records of one row, pair or window have other values. */
export function differenceOf(a: Held, b: Held): Lead | undefined {
  const [own, other] = [a, b].map((held) => ({ ...held, record: held.run.records.origin(held.record) })) as [
    Held,
    Held,
  ];
  const isRow = a.run.records.sourceOf(own.record) !== undefined;
  if (isRow) return inAddedFields(a, b) ?? editedRow(a, b);
  return (fieldsOf(own) === fieldsOf(other) ? undefined : inOrigin(own, other)) ?? inAddedFields(a, b);
}

function inOrigin(a: Held, b: Held): Lead | undefined {
  const [pane, twin] = [a.run.paneOf(a.record), b.run.paneOf(b.record)];
  if (pane && twin) return inMembers(a, pane, b, twin);
  return pane || twin ? undefined : inPair(a, b);
}

/** The records that a record went through as nodes added fields, first to last. */
function extensionsOf({ run: { records }, record }: Held): number[] {
  const chain: number[] = [];
  for (let at = record; at !== records.origin(record); at = records.parent(at)) chain.unshift(at);
  return chain;
}

function inAddedFields(a: Held, b: Held): Lead | undefined {
  const adder = ({ run }: Held, record: number): GraphNode => run.graph.nodes[run.records.nodeOf(record)]!;
  for (const [own, other] of [
    [b, a],
    [a, b],
  ] as const) {
    for (const record of extensionsOf(own)) {
      const node = adder(own, record);
      const twin = extensionsOf(other).find(
        (each) => adder(other, each) === nodeIn(other.run, node, own.run),
      );
      const mine = { ...own, record };
      const lead = (says: Lead['says']): Lead => ({ ...own, says, mark: markFor(own) });
      if (twin === undefined) {
        // A record on its way to a node that both have has not met those after it yet.
        const absent =
          !nodeIn(other.run, node, own.run) || nodeIn(other.run, own.into, own.run) === other.into;
        if (absent)
          return lead(say`${nameOf(own)} got fields at ${node.name}, and on ${other.party.title} it did not`);
        continue;
      }
      const theirs = { ...other, record: twin };
      if (fieldsOf(mine) === fieldsOf(theirs)) continue;
      const setting = otherSetting(own, node, other);
      if (setting) return lead(setting.says);
      const [firing, its] = [
        own.run.of(node).firingOf(record),
        other.run.of(adder(other, twin)).firingOf(twin),
      ];
      const found = firing && its && inMembers(theirs, its, mine, firing);
      if (found) return found;
    }
  }
  return undefined;
}

function inPair(a: Held, b: Held): Lead | undefined {
  const side = (held: Held, input: number): Held => ({
    ...held,
    record: held.run.records.parent(held.record, input),
    into: held.run.makerOf(held.record),
  });
  for (const input of [0, 1]) {
    const [own, other] = [side(a, input), side(b, input)];
    const [subject, twin] = [own, other].map(({ run, record }) =>
      record === NO_RECORD ? undefined : subjectIn(a.run, run, record),
    );
    if (subject !== twin) return otherVersion(own, other, side(b, 0));
    if (subject !== undefined && fieldsOf(own) !== fieldsOf(other)) return differenceOf(own, other);
  }
  return undefined;
}

/** A record met one version on one side, and another or none on the other. */
function otherVersion(a: Held, b: Held, left: Held): Lead | undefined {
  const time = ({ run, record }: Held): number =>
    record === NO_RECORD ? -Infinity : run.records.time(record);
  const [newer, older] = time(a) >= time(b) ? [a, b] : [b, a];
  const { arrivals, lead } = search(newer, older.party);
  const arrival = arrivals.findLast(({ reception }) => reception.input === 1);
  if (!arrival && lead) return lead;
  if (arrival && isRejected(arrival.reception)) return about(arrival, endingOf(arrival));
  if (left.record === NO_RECORD) return undefined;
  const met = (held: Held): string => (held.record === NO_RECORD ? 'no version' : nameOf(held));
  const setting = otherSetting(b, b.into, a);
  return {
    ...b,
    says: say`${nameOf(left)} met ${toned('strong', met(b))} at ${b.into.name}, while on ${a.party.title} it met ${met(a)}${setting ? say`: ${setting.says}` : []}`,
    mark: markFor(left),
  };
}

/** The records that a node turned away. */
const rejectedAt = memo((reader: NodeReader, run: Run): Set<number> => {
  const { fate, record, length } = reader.received;
  const rejected = new Set<number>();
  for (let index = 0; index < length; index++)
    if (isRejected({ fate: fate.at(index) as never })) rejected.add(run.records.origin(record.at(index)));
  return rejected;
});

/** Why two results that were each computed over several records differ. */
function inMembers(a: Held, firing: Firing, b: Held, twin: Firing): Lead | undefined {
  const sideOf = (held: Held, fired: Firing): Side => ({
    held,
    fired,
    members: bySubject(b.run, held.run, membersOf(held.run, fired)),
  });
  const [own, other] = [sideOf(a, firing), sideOf(b, twin)];
  let weak: Lead | undefined;
  for (const [has, lacks] of [
    [own, other],
    [other, own],
  ] as const) {
    const rejected = rejectedAt(lacks.held.run.of(lacks.fired.node), lacks.held.run);
    const only = [...has.members]
      .filter(([subject]) => !lacks.members.has(subject))
      .map(([, records]) => records.at(-1)!);
    const likely = only.filter((record) =>
      rejected.has(subjectIn(lacks.held.run, has.held.run, record) as number),
    );
    for (const record of [...likely.slice(0, 1), ...only.slice(0, MOST_FOLLOWED)]) {
      const lead = leftOut(memberOf(has, record), has.held, lacks.held, lacks.fired);
      if (lead && !lead.weak) return lead;
      weak ??= lead;
    }
  }
  return weak ?? inSameMembers(own, other);
}

interface Side {
  held: Held;
  fired: Firing;
  members: Map<number | string, number[]>;
}

const memberOf = ({ held, fired }: Side, record: number): Held => ({ ...held, record, into: fired.node });

function inSameMembers(a: Side, b: Side): Lead | undefined {
  const { node } = b.fired;
  const lead = (says: Lead['says']): Lead => ({ ...b.held, says, mark: markFor(b.held) });
  const setting = otherSetting(b.held, node, a.held);
  if (setting) return lead(setting.says);
  if (a.members.size !== b.members.size || [...a.members.keys()].some((subject) => !b.members.has(subject)))
    return undefined;
  for (const [subject, records] of a.members) {
    const twins = b.members.get(subject)!;
    if (records.length !== twins.length)
      return records.length > twins.length
        ? repeated(a, records, b, twins.length)
        : repeated(b, twins, a, records.length);
  }
  for (const [subject, records] of a.members) {
    for (const [index, record] of records.entries()) {
      const [own, other] = [memberOf(a, record), memberOf(b, b.members.get(subject)![index]!)];
      const found = fieldsOf(own) !== fieldsOf(other) && differenceOf(own, other);
      if (found) return found;
    }
  }
  const order = [...b.members.keys()];
  const turn = [...a.members.keys()].findIndex((subject, index) => subject !== order[index]);
  if (turn < 0) return undefined;
  const [early, late] = [order[turn]!, [...a.members.keys()][turn]!].map((subject) =>
    memberOf(b, b.members.get(subject)![0]!),
  );
  return {
    ...lead(
      say`${node.name} has the same records in another order: ${nameOf(early!)} came before ${nameOf(late!)}, and on ${a.held.party.title} after it`,
    ),
    mark: markFor(early!),
  };
}

/** Why one side counts a record more often than the other. */
function repeated(more: Side, records: number[], fewer: Side, times: number): Lead {
  const member = memberOf(more, records.at(-1)!);
  const { run } = member;
  const { node } = more.fired;
  const name = namingOf(run);
  const lead = (says: Lead['says']): Lead => ({ ...member, says, mark: markFor(member) });
  const pane = run.paneOf(member.record);
  const often = (n: number): string => (n === 1 ? 'once' : n === 2 ? 'twice' : `${n} times`);
  const blocked = search(member, fewer.held.party).lead;
  if (pane && new Set(records.map((record) => run.records.origin(record))).size > 1)
    return lead(
      say`${node.name} counted ${toned('late', count(records.length, 'pane'))} of ${name.window(pane.node, pane.entry)}, and on ${fewer.held.party.title} only ${times}`,
    );
  const counted = say`${nameOf(member)} was counted ${toned('dropped', often(records.length))} at ${node.name}`;
  const paths = search(member, { ...member.party, runs: [run] }).arrivals.length;
  const crash = paths < records.length ? crashBehind(run, member.record) : undefined;
  if (crash !== undefined)
    return lead(say`${counted}, since the crash at ${name.at(crash)} replayed it and the state still had it`);
  return blocked ?? lead(say`${counted}, and on ${fewer.held.party.title} ${often(times)}`);
}

/** The crash after which a row behind a record was read again. */
function crashBehind(run: Run, record: number): number | undefined {
  const origin = run.records.origin(record);
  if (!run.records.sourceOf(origin))
    return run.records
      .parents(origin)
      .map((side) => crashBehind(run, side))
      .find((crash) => crash !== undefined);
  const last = lastReadOf(run, origin);
  const crashed = last && run.attemptAt(firstReadOf(run, origin)).crashed;
  return last && crashed! < last.frame ? crashed : undefined;
}
