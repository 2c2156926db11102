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

function writeLines(file, header, rows, lineOf) {
  const draw = seeded(2026);
  const payment = (index) => {
    const at = START + 2 * index;
    const delay = draw(500) === 0 ? draw(90_000) : draw(3000);
    const card = draw(1000);
    return `${lineOf({ ts: at - delay, at, partition: card % 4, card: `card-${card}`, amount: draw(20_000) })}\n`;
  };
  writeFileSync(file, header);
  for (let first = 0; first < rows; first += BATCH) {
    const lines = Array.from({ length: Math.min(BATCH, rows - first) }, (_, i) => payment(first + i));
    appendFileSync(file, lines.join(''));
  }
}

/** Writes the rows as CSV. */
export function writeCells(file, rows, header = 'ts,at,partition,card,amount\n') {
  writeLines(file, header, rows, (payment) => Object.values(payment).join());
}

/** Writes the event file and its pipeline into `folder`, and gives their paths. */
export function writeWorkload(folder, rows) {
  const paths = { events: join(folder, 'events.csv'), pipeline: join(folder, 'bench.tidemark.json') };
  writeFileSync(paths.pipeline, JSON.stringify(pipeline));
  writeCells(paths.events, rows);
  return paths;
}

/** The same rows as `kcat -J` prints them, with ISO times and a nested object that the job does not use. */
export function writeDump(folder, rows) {
  const paths = { file: join(folder, 'dump.jsonl'), pipeline: join(folder, 'dump.tidemark.json') };
  const offsets = [0, 0, 0, 0];
  writeLines(paths.file, '', rows, ({ ts, at, partition, card, amount }) => {
    const merchant = { id: `m${amount % 50}`, country: 'DE' };
    const payload = JSON.stringify({ ts: new Date(ts).toISOString(), card, amount, merchant });
    const place = { topic: 'payments', partition, offset: offsets[partition]++ };
    return JSON.stringify({ ...place, tstype: 'logappend', ts: at, broker: 1, key: card, payload });
  });
  const [source, ...others] = pipeline.nodes;
  const fromKafka = { file: 'dump.jsonl', arrivalTime: 'kafka.timestamp', partition: 'kafka.partition' };
  writeFileSync(
    paths.pipeline,
    JSON.stringify({ ...pipeline, nodes: [{ ...source, ...fromKafka }, ...others] }),
  );
  return paths;
}
