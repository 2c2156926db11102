import { formatDuration } from '../../base/duration';
import type { TextRange } from '../../base/problem';
import { didYouMean } from '../../base/words';
import { patternText } from '../../expression/sql/row-pattern';
import { sqlName } from '../../expression/sql/words';
import type { PatternCall } from '../parse/pattern';
import { columnTerm, distinctNames, type RelationOf } from '../resolve/relation';
import { intervalText } from '../../expression/sql/lengths';
import type { Levers } from './drawing';
import { keyedBy, reselected, textOf, timedBy, type Flow, type Place } from './flow';
import type { ScriptNote } from './notes';
import type { JobSettings } from './settings';
import { timeSetting } from './windows';

function leversOf({ steps, pattern, within }: PatternCall): Levers {
  return {
    pattern: (text: string, rewriter) => [rewriter.clause(steps, text.trim())],
    within(length: number | undefined) {
      if (length === undefined) return within ? [{ from: pattern.to, to: within.to, text: '' }] : [];
      const { from, to } = within?.value ?? { from: pattern.to, to: pattern.to };
      return [{ from, to, text: `${within ? '' : ' WITHIN '}${intervalText(length)}` }];
    },
  };
}

/** What Flink takes without a word, and does not do as it reads. */
function notesOn({ call, within, partition, columns, input }: RelationOf<'pattern'>): ScriptNote[] {
  const notes: ScriptNote[] = [];
  const warn = (at: TextRange, message: string): void =>
    void notes.push({ code: 'misread-pattern', severity: 'warning', message, at });
  const steps = call.steps.value.map(({ name }) => name);
  const keys = partition.map((column) => input.columns[column]!.name);
  const mixed = keys.findIndex((name, index) => name !== columns[index]!.name);
  if (mixed >= 0 && keys.every((key) => columns.some(({ name }) => name === key)))
    warn(
      call.partition[mixed]!,
      `Flink gives the values of PARTITION BY in the table's order, under the names in yours, so ${sqlName(columns[mixed]!.name)} has the value of ${sqlName(keys[mixed]!)}. Write PARTITION BY ${keys.map(sqlName).join(', ')}.`,
    );
  if (call.anchors[0])
    warn(call.anchors[0], 'Flink ignores ^ and $ in a pattern, so a match may begin and end at any row.');
  if (call.within && !within)
    warn(call.within, 'Flink takes a WITHIN that is not above 0 as no limit at all.');
  for (const { name } of call.define.filter((each) => !steps.includes(each.name.text)))
    warn(
      name,
      `The pattern has no step ${sqlName(name.text)}, so Flink ignores this condition.${didYouMean(name.text, steps)}`,
    );
  return notes;
}

export function planPattern(
  place: Place,
  relation: RelationOf<'pattern'>,
  input: Flow,
  { ttl }: JobSettings,
): Flow {
  const { call, partition, time, thenBy, conditions, measures, within, columns } = relation;
  const { drawing, owner, at } = place;
  const timed = timedBy(place, input, time);
  // The side of a pair would read as a step.
  const flat = timed.fields.some((path) => path && path.length > 1) ? reselected(place, timed) : timed;
  const terms = partition.map((column) => ({
    ...columnTerm(flat.columns, column),
    name: flat.columns[column]!.name,
  }));
  const [flow, paths] = keyedBy(place, flat, terms, 'PARTITION BY');
  const keys = paths.flat();
  const added = distinctNames(
    columns.slice(keys.length).map(({ name }) => name),
    keys,
  );
  const settings = {
    pattern: patternText(call.steps.value),
    define: conditions.map(({ step, where }) => ({ step, where: textOf(where, flow) })),
    measures: measures.map((term, index) => ({ as: added[index], expression: textOf(term, flow) })),
    afterMatch: 'step' in call.skip ? { ...call.skip, step: call.skip.step.text } : call.skip,
    within: within && formatDuration(within.value),
    thenBy:
      thenBy.length > 0
        ? thenBy.map(({ column, descending }) => ({
            field: flow.fields[column]![0],
            descending: descending || undefined,
          }))
        : undefined,
    time: timeSetting(flow.columns[time]!),
  };
  drawing.notes.push(...notesOn(relation));
  if (ttl.value !== undefined && !within)
    drawing.notes.push({
      code: 'ignored-setting',
      severity: 'notice',
      message: 'Flink applies no time to live to MATCH_RECOGNIZE. Only WITHIN bounds its state.',
      at: call.pattern,
    });
  const names = [...keys, ...added];
  return {
    node: drawing.add(
      { type: 'pattern', label: `${owner} PATTERN`, settings, at: [at], levers: leversOf(call) },
      flow.node,
    ),
    columns,
    fields: names.map((name) => [name]),
    names,
    clock: columns.flatMap((column, index) => (column.time === 'event' ? index : [])),
    plain: true,
  };
}
