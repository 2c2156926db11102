import {
  ownLimit,
  refusalAt,
  type CallSyntax,
  type OverSyntax,
  type Syntax,
} from '../../expression/sql/syntax';
import { isTimestamp } from '../../schema/field-type';
import type { Select } from '../parse/syntax';
import { nameFor, type Grouped } from './grouping';
import type { Frame, NamedTerm } from './relation';
import { meaningOf, type Scope } from './scope';
import type { Terms } from './terms';
import { constantOf, lengthOf, timeAttribute } from './times';

/** These take no frame, and have their own. */
const OWN_FRAMES: Readonly<Record<string, Frame>> = {
  ROW_NUMBER: { kind: 'allRows' },
  RANK: { kind: 'allTimes' },
  DENSE_RANK: { kind: 'allTimes' },
  LAG: { kind: 'allTimes' },
};

const RANKS = ['ROW_NUMBER', 'RANK', 'DENSE_RANK'];

export function isOver(syntax: Syntax): syntax is CallSyntax & { over: OverSyntax } {
  return syntax.kind === 'call' && syntax.over !== undefined;
}

/** With the parts that it takes from a named window. */
export function wholeWindow(over: OverSyntax, { windows }: Select, seen: string[] = []): OverSyntax {
  if (over.base === undefined) return over;
  const named = seen.includes(over.base) ? undefined : windows.get(over.base);
  if (!named)
    throw refusalAt(over, `There is no window ${over.base}. Define it with WINDOW ${over.base} AS (…).`);
  const base = wholeWindow(named, { windows } as Select, [...seen, over.base]);
  return { ...base, order: over.order.length > 0 ? over.order : base.order, frame: over.frame ?? base.frame };
}

function frameOf({ name }: CallSyntax, { frame }: OverSyntax): Frame {
  if (frame && OWN_FRAMES[name]) throw refusalAt(frame, `${name} takes no ROWS or RANGE. Remove this.`);
  if (!frame) return OWN_FRAMES[name] ?? { kind: 'allTimes' };
  const { by, start, end } = frame;
  if (start.side !== 'PRECEDING' || end.side !== 'CURRENT')
    throw refusalAt(frame, 'On a stream, Flink takes only a frame from … PRECEDING to CURRENT ROW.');
  if (!start.offset) return { kind: by === 'ROWS' ? 'allRows' : 'allTimes' };
  if (by === 'RANGE') return { kind: 'range', size: lengthOf(start.offset) };
  const rows = constantOf(start.offset);
  if (rows?.kind === 'INT' && rows.value >= 0) return { kind: 'rows', preceding: rows.value };
  throw refusalAt(start.offset, 'ROWS takes a whole number. For a length of time, write RANGE.');
}

function timeOf(call: CallSyntax, over: OverSyntax, scope: Scope, terms: Terms): number {
  const [first, second] = over.order;
  if (!first) throw refusalAt(over, 'On a stream, OVER needs an ORDER BY with a time attribute.');
  const { column, type } = terms.of(first.value, scope);
  const isTime = column !== undefined && scope.columns[column]!.time !== undefined;
  if (RANKS.includes(call.name) && (!isTime || first.descending || second)) throw topN(call);
  if (second)
    throw refusalAt(second.value, 'On a stream, OVER is ordered by one column alone. Remove this one.');
  if (first.descending)
    throw refusalAt(first.value, 'On a stream, OVER must be in ascending order. Remove DESC.');
  if (!isTime && !over.frame?.start.offset) {
    const cure = isTimestamp(type)
      ? 'Give this column a WATERMARK.'
      : 'Order it by the column that has the WATERMARK.';
    throw ownLimit(
      first.value,
      'an OVER that is not ordered by a time attribute, since a later row changes its results',
      cure,
    );
  }
  return timeAttribute(first.value, scope, 'An OVER with a bounded frame');
}

export function topN(at: Syntax): Error {
  return ownLimit(at, 'a Top-N or a deduplication by rank from a script');
}

/** The OVER aggregates of a query, and what its SELECT can read then. */
export function resolveOver(
  select: Select,
  calls: readonly (CallSyntax & { over: OverSyntax })[],
  { relation: input, scope }: Grouped,
  written: Scope,
  terms: Terms,
  owner: string,
): Grouped {
  const windows = calls.map((call) => {
    const over = wholeWindow(call.over, select);
    const partition = over.partition.map((syntax): NamedTerm => {
      const term = terms.of(syntax, scope);
      return { ...term, name: scope.columns[term.column ?? -1]?.name ?? nameFor(syntax, select, written) };
    });
    const [time, frame] = [timeOf(call, over, scope, terms), frameOf(call, over)];
    const extent = frame.kind === 'range' ? frame.size.value : frame;
    const meaning = JSON.stringify([
      over.partition.map((each) => meaningOf(each, written)).sort(),
      time,
      extent,
    ]);
    return { over, partition, time, frame, meaning };
  });
  const { over, partition, time, frame, meaning } = windows[0]!;
  for (const [index, other] of windows.entries()) {
    if (other.meaning !== meaning)
      throw refusalAt(
        calls[index]!,
        'On a stream, every OVER of a SELECT must have the same partition, order and frame. Move this one to a query around it.',
      );
    if (
      frame.kind === 'range' &&
      other.frame.kind === 'range' &&
      !frame.size.at.includes(other.frame.size.at[0]!)
    )
      frame.size.at.push(...other.frame.size.at);
  }
  const results = calls.map((call, index) => ({
    ...terms.aggregate(call, scope, windows[index]!.over.frame ? 'frame' : 'over'),
    isRank: RANKS.includes(call.name),
  }));
  const columns = [
    ...input.columns.map((column) => ({ ...column, window: undefined })),
    ...results.map(({ type }, index) => ({ name: nameFor(calls[index]!, select, written), type })),
  ];
  return {
    relation: { kind: 'over', input, partition, time, frame, calls: results, columns, at: over, owner },
    scope: {
      columns,
      find(part) {
        if (!isOver(part)) return scope.find(part);
        return { column: input.columns.length + calls.indexOf(part), members: [] };
      },
    },
  };
}
