import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { root } from '../../scripts/built.mjs';
import { withAdded } from '../../shared/graph/graph-edits';
import { tidemark } from '../cli/tidemark';
import { startBroker, succeed } from './kafka-broker';

const fraud = JSON.parse(readFileSync(`${root}examples/card-fraud.tidemark.json`, 'utf8'));

function exported(pipeline) {
  const files = scratch();
  files.write('fraud.json', pipeline);
  expect(tidemark(files, 'export', 'fraud.json', '--to', 'flink', '--out', 'job').status).toBe(0);
  return files;
}

test('the fraud job runs from Kafka to Kafka, and a failure repeats no committed alert', async () => {
  const pager = { id: 'pager', type: 'sink', delivery: 'webhook', idFields: ['card', 'windowStart'] };
  const files = exported(
    withAdded(fraud, { nodes: [pager], edges: [{ from: 'three-or-more', to: 'pager' }] }),
  );
  files.write(
    'job/src/test/java/job/KafkaTest.java',
    readFileSync(`${root}jvm/flink-on-kafka/KafkaTest.java`, 'utf8'),
  );
  const broker = await startBroker(scratch());
  succeed(files.path('job'), 'mvn', '-B', '-q', 'test', '-Dtest=KafkaTest', `-Dbroker=${broker}`);
  expect(files.read('job/target/surefire-reports/job.KafkaTest.txt')).toContain(
    'Tests run: 1, Failures: 0, Errors: 0',
  );
});

test('by default the job packs into a jar, and reads and writes files', () => {
  // With a delay longer than the data no row is late, however fast the file is read.
  const files = exported({
    ...fraud,
    nodes: fraud.nodes.map((node) => (node.type === 'watermark' ? { ...node, delay: '1h' } : node)),
  });
  succeed(files.path('job'), 'mvn', '-B', '-q', 'package', 'exec:exec');
  expect(readdirSync(files.path('job/target'))).toContain('card-fraud-1.0-SNAPSHOT.jar');
  const parts = readdirSync(files.path('job/out/alerts'), { recursive: true, encoding: 'utf8' }).filter(
    (name) => /(^|\/)part-/.test(name),
  );
  const alerts = parts
    .flatMap((name) => files.read(`job/out/alerts/${name}`).trim().split('\n'))
    .map((line) => JSON.parse(line));

  const counts = new Map();
  for (const { card, ts } of fraud.nodes[0].events)
    counts.set(`${card} ${ts.slice(0, 16)}`, (counts.get(`${card} ${ts.slice(0, 16)}`) ?? 0) + 1);
  const named = alerts.map(({ card, windowStart, n }) => [
    `${card} ${new Date(windowStart).toISOString().slice(0, 16)}`,
    n,
  ]);
  expect(Object.fromEntries(named)).toEqual(Object.fromEntries([...counts].filter(([, n]) => n >= 3)));
});
