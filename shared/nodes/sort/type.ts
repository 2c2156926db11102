import { list } from '../../base/words';
import type { GraphNode } from '../../schema/graph';
import { defineNode } from '../../schema/node-type';
import { field, listOf, toggle } from '../../schema/settings';
import { timeDomain } from '../../schema/time-domain';

const sortSettings = {
  thenBy: listOf('Then by', 'What orders the records of the same time. After these, arrival does.', {
    field: field('Field', 'The field to order by.'),
    descending: toggle('Descending', 'The largest comes first.').or(false),
    nullsFirst: toggle('Nulls first', 'Whether a null comes before every value.').optional(
      'unless descending',
    ),
  }).or([]),
  time: timeDomain('Order records by event time, as the watermark reaches them, or by when they come.'),
};

export type SortNode = GraphNode<typeof sortSettings>;

export const sort = defineNode({
  name: 'sort',
  title: 'Sort by time',
  section: 'Stateful',
  purpose:
    "Puts the whole stream in order of time, by holding each record until the watermark reaches it. One that comes after a record as new as itself has left is dropped. It is SQL's ORDER BY.",
  inputs: 'one',
  outputs: 'main and late',
  scales: false,
  passes: 'some',
  assigns: 'nothing',
  state: { holds: 'record', dependsOn: ({ time }) => ({ time }), looksUp: false },
  time: ({ time }) => ({ domain: time }),
  settings: sortSettings,
  starter: {},
  setAside: {},
  timingSettings: ['time'],
  summary: ({ time, thenBy }) =>
    `by ${time} time${thenBy.length > 0 ? `, then ${list(thenBy.map((order) => order.field))}` : ''}`,
  stream({ time, thenBy }, inputs, check) {
    const input = inputs[0]!;
    check.recordState(inputs, time === 'event');
    if (input.key)
      check.refuse('Its input is keyed, and a sort orders the whole stream. Put the Key by node after it.');
    for (const [index, order] of thenBy.entries()) {
      const setting = ['thenBy', index, 'field'];
      check.field(input, order.field, setting);
      const kind = input.types.get(order.field)?.kind;
      if (kind === 'MAP') check.refuse('A MAP has no order. Sort by one of its values.', setting);
    }
    return { ...input, computed: true };
  },
});
