import type { Pipeline } from '../../shared/schema/pipeline';

/** Card A twice and card B once in the first 10 s, then A at 15 s, and a row that comes after its window fired. */
const events = [
  { ts: 1000, at: 1000, card: 'A' },
  { ts: 2000, at: 2000, card: 'B' },
  { ts: 3000, at: 3000, card: 'A' },
  { ts: 15_000, at: 15_000, card: 'A' },
  { ts: 4000, at: 16_000, card: 'B' },
];

/** Counts rows per card in 10 s windows. `rows` takes the place of the source's inline rows. */
export function countByCard(rows: object = { events }): Pipeline {
  const nodes = [
    { id: 'in', type: 'source', eventTime: 'ts', arrivalTime: 'at', ...rows },
    { id: 'wm', type: 'watermark' },
    { id: 'key', type: 'keyBy', field: 'card' },
    {
      id: 'win',
      type: 'window',
      window: { kind: 'tumbling', size: '10s' },
      aggregates: [{ fn: 'count', as: 'n' }],
    },
    { id: 'out', type: 'sink' },
  ];
  const edges = nodes.slice(1).map(({ id }, index) => ({ from: nodes[index]!.id, to: id }));
  return { version: 1, name: 'Count by card', nodes, edges };
}
