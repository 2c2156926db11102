// Card payments at 500 a second: 1,000 cards on 4 partitions, up to 3 s out of order, and one in 500 up to 90 s behind.

import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const START = Date.UTC(2026, 0, 1);
const BATCH = 20_000;

export const pipeline = {
  version: 1,
  name: 'Benchmark',
  nodes: [
    {
      id: 'payments',
      type: 'source',
      file: 'events.csv',
      eventTime: 'ts',
      arrivalTime: 'at',
      partition: 'partition',
    },
    { id: 'watermark', type: 'watermark', delay: '5s' },
    { id: 'by-card', type: 'keyBy', field: 'card' },
    {
      id: 'minute',
      type: 'window',
      window: { kind: 'tumbling', size: '1m' },
      aggregates: [
        { fn: 'count', as: 'n' },
        { fn: 'sum', field: 'amount', as: 'total' },
      ],
    },
    { id: 'out', type: 'sink' },
  ],
  edges: [
    { from: 'payments', to: 'watermark' },
    { from: 'watermark', to: 'by-card' },
    { from: 'by-card', to: 'minute' },
    { from: 'minute', to: 'out' },
  ],
};

/** Xorshift, so that every machine measures the same rows. */
function seeded(seed) {
  return (limit) => {
    seed ^= seed << 13;
    seed ^= seed >>> 17;
    seed ^= seed << 5;
    return (seed >>> 0) % limit;
  };
}

/** Writes the event file and its pipeline into `folder`, and gives their paths. */
export function writeWorkload(folder, rows) {
  const paths = { events: join(folder, 'events.csv'), pipeline: join(folder, 'bench.tidemark.json') };
  const draw = seeded(2026);
  const payment = (index) => {
    const arrival = START + 2 * index;
    const delay = draw(500) === 0 ? draw(90_000) : draw(3000);
    const card = draw(1000);
    return `${arrival - delay},${arrival},${card % 4},card-${card},${draw(20_000)}\n`;
  };
  writeFileSync(paths.pipeline, JSON.stringify(pipeline));
  writeFileSync(paths.events, 'ts,at,partition,card,amount\n');
  for (let first = 0; first < rows; first += BATCH) {
    const lines = Array.from({ length: Math.min(BATCH, rows - first) }, (_, i) => payment(first + i));
    appendFileSync(paths.events, lines.join(''));
  }
  return paths;
}
