import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { root } from '../../scripts/built.mjs';
import { makeCertificates, STORE_PASSWORD } from './capture/certificates';
import { exported, runJavaTest } from './exported-project';
import { freePorts, startBroker, succeed } from './kafka-broker';

const fraud = JSON.parse(readFileSync(`${root}examples/card-fraud.tidemark.json`, 'utf8'));

const PASSWORD = 'job-s3cret';

/** The fraud job on a dump of its rows, with a webhook, and a filter that only a message's envelope can pass. */
function onDump(files) {
  const [{ id, type, events }, ...rest] = fraud.nodes;
  const messages = events.map(({ ts, at, partition, card, amount }, offset) => {
    const payload = JSON.stringify({ ts, card, amount });
    return { topic: 'shop.payments', partition, offset, ts: Date.parse(at), key: 'key', payload };
  });
  files.write('dump.jsonl', messages.map((message) => JSON.stringify(message)).join('\n'));
  const source = { id, type, file: 'dump.jsonl', eventTime: 'ts', partition: 'kafka.partition' };
  const where =
    'kafka.key == "key" && kafka.topic == "shop.payments" && kafka.partition < 2 && kafka.offset >= 0 && kafka.timestamp > 0';
  const clock = rest.find((node) => node.type === 'watermark').id;
  return {
    ...fraud,
    nodes: [
      source,
      ...rest,
      { id: 'enveloped', type: 'filter', where },
      { id: 'pager', type: 'sink', delivery: 'webhook', idFields: ['card', 'windowStart'] },
    ],
    edges: [
      ...fraud.edges.map((edge) => (edge.from === clock ? { ...edge, from: 'enveloped' } : edge)),
      { from: clock, to: 'enveloped' },
      { from: 'three-or-more', to: 'pager' },
    ],
  };
}

/** Starts a broker, and gives its plain address and the client properties for its listener with TLS and SASL. */
async function startSecureBroker(files) {
  makeCertificates(files.folder);
  const secure = `127.0.0.1:${(await freePorts(1))[0]}`;
  const login = 'org.apache.kafka.common.security.plain.PlainLoginModule required';
  const address = await startBroker(files, {
    listeners: [{ name: 'SECURE', protocol: 'SASL_SSL', address: secure }],
    settings: {
      'ssl.keystore.location': files.path('server.p12'),
      'ssl.keystore.password': STORE_PASSWORD,
      'listener.name.secure.sasl.enabled.mechanisms': 'PLAIN',
      'listener.name.secure.plain.sasl.jaas.config': `${login} user_job="${PASSWORD}";`,
    },
  });
  const properties = [
    `bootstrap.servers=${secure}`,
    'security.protocol=SASL_SSL',
    'sasl.mechanism=PLAIN',
    `sasl.jaas.config=${login} username="job" password="${PASSWORD}";`,
    `ssl.truststore.location=${files.path('trust.jks')}`,
    `ssl.truststore.password=${STORE_PASSWORD}`,
    'consumer.max.poll.records=77',
  ];
  return { address, properties: properties.join('\n') };
}

test('the fraud job runs from Kafka to Kafka, through bad messages, a failure and a resume', async () => {
  const files = scratch();
  exported(onDump(files), files);
  const { address, properties } = await startSecureBroker(scratch());
  files.write('job/client.properties', properties);
  runJavaTest(files, 'KafkaTest', {
    broker: address,
    'org.slf4j.simpleLogger.defaultLogLevel': 'info',
    'org.slf4j.simpleLogger.logFile': files.path('job.log'),
  });
  expect(files.read('job/target/surefire-reports/job.KafkaTest.txt')).toContain(
    'Tests run: 1, Failures: 0, Errors: 0',
  );

  const log = files.read('job.log');
  const lines = (pattern) => [...new Set(log.match(pattern))].sort();
  expect(log.match(/payments skipped .*/g)).toEqual([
    'payments skipped offset 0 of shop.payments-0 (1 so far): It is a tombstone.',
  ]);
  expect(lines(/max\.poll\.records = 77|linger\.ms = 1$/gm)).toHaveLength(2);
  expect(lines(/.*s3cret.*/g)).toEqual([]);
});

test('a clone of the project packs into a jar, and the job reads and writes files', () => {
  // With a delay longer than the data no row is late, however fast the file is read.
  const files = exported({
    ...fraud,
    nodes: fraud.nodes.map((node) => (node.type === 'watermark' ? { ...node, delay: '1h' } : node)),
  });
  // A clone has none of the rows, so the job reads them from the first export, among bad lines.
  succeed(files.path('job'), 'git', 'init', '--quiet');
  succeed(files.path('job'), 'git', 'add', '.');
  succeed(files.path('job'), 'git', 'checkout-index', '--all', `--prefix=${files.path('clone')}/`);
  files.write('job/data/payments.jsonl', `not JSON\n{}\n${files.read('job/data/payments.jsonl')}`);
  const args = '-Dargs=--input ../job/data --output ../job/out --parallelism 2';
  succeed(files.path('clone'), 'mvn', '-B', '-q', 'package', 'exec:exec', args);
  expect(readdirSync(files.path('clone/target'))).toContain('card-fraud-1.0-SNAPSHOT.jar');
  expect(files.read('clone/target/surefire-reports/TEST-job.replay.ReplayTest.xml')).toMatch(
    /<skipped[^]*are not in git/,
  );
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
