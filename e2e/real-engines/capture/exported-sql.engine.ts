import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../../../main/testing/scratch';
import { root } from '../../../scripts/built.mjs';
import { withAdded } from '../../../shared/graph/graph-edits';
import { withRunSetting, withSettings } from '../../../shared/schema/edits';
import { tidemark } from '../../cli/tidemark';
import { submit } from '../submit';
import { capture, createTopic, inLogOrder, java, NOON, servers } from './kafka';

const fraud = JSON.parse(readFileSync(`${root}examples/card-fraud.tidemark.json`, 'utf8'));

test(
  'a script exported from a capture runs unchanged from Kafka to Kafka',
  { timeout: 600_000 },
  async () => {
    const payments = fraud.nodes[0].events.map(({ ts, card, amount, partition }) => ({
      ts,
      card,
      amount,
      partition,
    }));
    // The last of each partition fires every window. With an hour's delay no row is late, however the two are read.
    const closing = [0, 1].map((partition) => ({
      ts: '2026-01-01T15:00:00Z',
      card: 'Z',
      amount: 1,
      partition,
    }));
    const messages = [...payments, ...closing].map(({ partition, ...value }, at) => ({
      partition,
      ts: NOON + at * 1000,
      value: JSON.stringify(value),
    }));
    await createTopic('card.payments', 2, messages);
    await Promise.all(['alerts', 'spent'].map((topic) => createTopic(topic, 1)));

    const dump = (await capture('card.payments')).files.path('dump.jsonl');
    const source = {
      file: dump,
      events: undefined,
      arrivalTime: 'kafka.timestamp',
      partition: 'kafka.partition',
    };
    const edits = [
      (job) => withSettings(job, 'payments', source),
      (job) => withSettings(job, 'watermark', { delay: '1h' }),
      (job) => withSettings(job, 'per-minute', { allowedLateness: undefined }),
      (job) => withRunSetting(withRunSetting(job, ['checkpointEvery'], '1s'), ['parallelism'], 2),
      (job) =>
        withAdded(job, {
          nodes: [
            {
              id: 'totals',
              label: "What's spent; by `card`",
              type: 'groupBy',
              aggregates: [{ fn: 'sum', field: 'amount', as: 'total' }],
            },
            { id: 'spent', type: 'sink', delivery: 'idempotent' },
          ],
          edges: [
            { from: 'by-card', to: 'totals' },
            { from: 'totals', to: 'spent' },
          ],
        }),
    ];
    const files = scratch();
    files.write(
      'job.json',
      edits.reduce((job, edit) => edit(job), fraud),
    );
    const { stdout: script, status } = tidemark(
      files,
      'export',
      'job.json',
      '--to',
      'flink-sql',
      '--brokers',
      servers.broker,
    );
    expect(status).toBe(0);
    const { ended } = await submit(files, script);

    const [counts, totals] = [new Map(), { Z: 2 }];
    for (const { card, ts, amount } of payments) {
      counts.set(`${card} ${ts.slice(0, 16)}`, (counts.get(`${card} ${ts.slice(0, 16)}`) ?? 0) + 1);
      totals[card] = (totals[card] ?? 0) + amount;
    }
    const alerts = [...counts].filter(([, n]) => n >= 3).map(([name, n]) => `${name}:00 ${n}`);
    const committed = async (topic) =>
      inLogOrder(await java('consume', { topic, settings: { 'isolation.level': 'read_committed' } })).map(
        ({ payload }) => JSON.parse(payload),
      );
    const written = async () => ({
      alerts: (await committed('alerts'))
        .map(({ card, windowStart, n }) => `${card} ${windowStart} ${n}`)
        .sort(),
      totals: Object.fromEntries((await committed('spent')).map(({ card, total }) => [card, total])),
    });
    expect(alerts.length).toBeGreaterThan(1);
    await Promise.race([
      ended,
      expect.poll(written, { timeout: 240_000, interval: 1000 }).toEqual({ alerts: alerts.sort(), totals }),
    ]);
    expect(await written()).toEqual({ alerts, totals });
  },
);
