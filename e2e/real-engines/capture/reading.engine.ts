import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { tidemark } from '../../cli/tidemark';
import {
  capture,
  createTopic,
  inLogOrder,
  java,
  NOON,
  onTopic,
  send,
  servers,
  startCapture,
  startRelay,
  startWith,
  times,
} from './kafka';

const asJavaReads = async (topic, isolation = 'read_committed') =>
  inLogOrder(await java('consume', { topic, settings: { 'isolation.level': isolation } }));
const numbersOf = (messages) => messages.map(({ payload }) => Number(payload));
const iso = (second) => new Date(NOON + second * 1000).toISOString();
const at = (partition, second, value = second) => ({
  partition,
  ts: NOON + second * 1000,
  value: String(value),
});

test('a dump has the text of each message, its tombstones and its empty partitions', async () => {
  const order = '{"id": 9007199254740993, "city": "Zürich"}';
  await createTopic('orders', 3, [
    {
      ts: NOON,
      key: 'a',
      value: order,
      headers: [
        ['trace', 'x'],
        ['trace', null],
        ['raw', [255, 0]],
      ],
    },
    { ts: NOON + 1, key: 'a', value: null, partition: 2 },
    { ts: NOON + 2, value: '' },
    { ts: NOON + 3, key: [0, 0, 0, 7], value: [255, 254] },
  ]);
  const { status, stdout, header, messages } = await capture('orders');
  const common = { topic: 'orders', partition: 0, tstype: 'create' };
  expect([status, header]).toEqual([0, { capture: { topic: 'orders', partitions: 3 } }]);
  expect(messages).toEqual([
    {
      ...common,
      offset: 0,
      ts: NOON,
      key: 'a',
      payload: order,
    },
    { ...common, offset: 0, ts: NOON + 1, key: 'a', payload: null, partition: 2 },
    { ...common, offset: 1, ts: NOON + 2, key: null, payload: '' },
    {
      ...common,
      offset: 2,
      ts: NOON + 3,
      key: '0x00000007',
      payload: null,
      payload_error: expect.stringContaining('neither UTF-8'),
    },
  ]);
  expect(stdout).toMatch(
    /Saved 4 messages of 3 partitions.*Partition 1 had no message.*1 value could not.*offset 2 of partition 0.*1 key/s,
  );

  const numbered = await startWith(
    ['key.deserializer=org.apache.kafka.common.serialization.IntegerDeserializer'],
    onTopic('orders'),
  ).ended;
  expect(numbered.messages.at(-1).key).toBe('7');
});

test('with no topic, the topics are listed', async () => {
  await createTopic('listed', 2);
  expect((await startCapture(['--brokers', servers.broker]).ended).stdout).toMatch(/^listed +2 partitions$/m);
  const { topics } = JSON.parse((await startCapture(['--brokers', servers.broker, '--json']).ended).stdout);
  expect(topics).toContainEqual({ name: 'listed', partitions: 2 });
});

test('a range with no message leaves no file, and says what the topic has', async () => {
  await createTopic('bare', 2);
  await createTopic(
    'old',
    2,
    times(900, (i) => at(i % 2, i)),
  );
  const covered = `The topic "old" runs from ${iso(0)} to ${iso(899)}.`;
  for (const [cause, topic, ...range] of [
    ['The topic "bare" is empty.', 'bare'],
    ['The topic "bare" is empty.', 'bare', '--from', '1h ago'],
    ['No message arrived in 300ms.', 'bare', '--live', '300ms'],
    [covered, 'old', '--from', iso(900)],
    [covered, 'old', '--to', iso(0)],
  ]) {
    const { status, stdout, stderr, files } = await capture(topic, ...range);
    expect([status, stdout, stderr]).toEqual([2, '', expect.stringContaining(cause)]);
    expect(existsSync(files.path('dump.jsonl'))).toBe(false);
  }
});

test.each(['gzip', 'snappy', 'lz4', 'zstd'])('batches in %s read as Java reads them', async (codec) => {
  await createTopic(codec, 2, [], {
    'message.timestamp.type': codec === 'lz4' ? 'LogAppendTime' : 'CreateTime',
  });
  // Each batch has several of the codec's blocks.
  const messages = times(4000, (i) => ({
    ...at(i % 2, i % 97),
    key: `k${i}`,
    value: `${i} ${'né '.repeat(i % 90)}`,
  }));
  await send(codec, messages, {
    settings: { 'compression.type': codec, 'batch.size': 500_000, 'linger.ms': 1000 },
  });
  const expected = await asJavaReads(codec);
  expect(expected).toHaveLength(4000);
  expect(inLogOrder((await capture(codec)).messages)).toEqual(expected);
});

test('messages larger than a fetch come from every partition', async () => {
  await createTopic(
    'large',
    3,
    times(9, (i) => at(i % 3, i, String(i).repeat(600_000))),
  );
  expect(inLogOrder((await capture('large', '--last', 8)).messages)).toEqual(
    (await asJavaReads('large')).slice(1),
  );
});

test('aborted and open transactions are left out, unless the properties ask for them', async () => {
  await createTopic('payments', 1);
  const inTransaction = (id, numbers, how) =>
    send(
      'payments',
      numbers.map((n) => at(0, n)),
      { settings: { 'transactional.id': id }, ...how },
    );
  await inTransaction('a', [1, 2], { begin: true });
  await inTransaction('b', [3], { begin: true });
  await send('payments', [at(0, 4)]);
  await inTransaction('a', [5], { end: 'abort' });
  await inTransaction('a', [6], { begin: true, end: 'commit' });
  await inTransaction('b', [7], { end: 'commit' });
  await inTransaction('a', [8], { begin: true, end: 'abort' });
  await inTransaction('a', [9], { begin: true });
  await send('payments', [at(0, 10)]);
  await expect.poll(async () => numbersOf(await asJavaReads('payments'))).toEqual([3, 4, 6, 7]);

  const committed = await capture('payments');
  expect(committed.messages).toEqual(await asJavaReads('payments'));
  expect(committed.stdout).toContain('An open transaction holds back the newest messages of partition 0');
  expect(numbersOf((await capture('payments', '--last', 3)).messages)).toEqual([4, 6, 7]);
  // This starts within the aborted transaction.
  expect(numbersOf((await capture('payments', '--from', iso(5))).messages)).toEqual([6, 7]);
  const all = await startWith(['isolation.level=read_uncommitted'], onTopic('payments')).ended;
  expect(all.messages).toEqual(await asJavaReads('payments', 'read_uncommitted'));
  expect(all.messages).toHaveLength(10);
  await inTransaction('a', [], { end: 'abort' });
});

test('the gaps of a compacted topic do not count as messages', async () => {
  const settings = { 'cleanup.policy': 'compact', 'segment.ms': 60_000, 'min.cleanable.dirty.ratio': 0 };
  const keyed = (i) => ({
    ts: NOON + i,
    key: i % 500 === 0 ? `once ${i}` : `k${i % 3}`,
    value: i === 2999 ? null : String(i),
  });
  await createTopic('accounts', 1, times(3000, keyed), settings);
  // A later message rolls the segment, so that the cleaner may have it.
  await send('accounts', [{ ...at(0, 3000), key: 'last' }]);
  await expect.poll(() => asJavaReads('accounts'), { timeout: 60_000, interval: 300 }).toHaveLength(10);
  const expected = await asJavaReads('accounts');
  expect(expected.at(-2)).toMatchObject({ offset: 2999, payload: null });
  expect((await capture('accounts', '--all')).messages).toEqual(expected);
  expect((await capture('accounts', '--last', 8)).messages).toEqual(expected.slice(2));
});

test('a topic whose start was deleted is read from what is left', async () => {
  await createTopic(
    'trimmed',
    1,
    times(10, (i) => at(0, i)),
  );
  await java('trim', { topic: 'trimmed', before: 7 });
  expect(numbersOf((await capture('trimmed', '--from', iso(2))).messages)).toEqual([7, 8, 9]);
});

describe('a range covers the same time in every partition', () => {
  test('the last N are the newest of the whole topic', async () => {
    // Partition 0 is busy, 1 is slow, and 2 went quiet long ago.
    await createTopic(
      'skewed',
      3,
      times(6000, (i) => at(i < 900 ? 2 : i % 50 === 0 ? 1 : 0, i)),
    );
    const { messages } = await capture('skewed', '--last', 3000);
    expect(numbersOf(messages)).toEqual(times(3000, (i) => 3000 + i));
  });

  test('late messages stay where they came, and one from the future cuts nothing short', async () => {
    const stamp = { 10: 3e9, 55: 3, 90: 3e9, 99: 1 };
    await createTopic(
      'disorder',
      2,
      times(100, (i) => at(i % 2, stamp[i] ?? i, i)),
    );
    const sorted = async (...args) =>
      numbersOf((await capture('disorder', ...args)).messages).sort((a, b) => a - b);
    expect(await sorted('--last', 20)).toEqual(times(20, (i) => 80 + i));
    expect(await sorted('--from', iso(50), '--to', iso(60))).toEqual(times(10, (i) => 50 + i));
    expect(await sorted('--to', (NOON + 20_000) / 1000)).toEqual(times(20, (i) => i));
    expect(await sorted('--from', iso(500))).toEqual([]);
  });

  test.each([
    ['one message is 30 minutes ahead', (i) => (i === 10 ? 1800 : 0)],
    ['one message is 30 days ahead', (i) => (i === 10 ? 30 * 86_400 : 0)],
    ['the first message is ahead', (i) => (i === 0 ? 1800 : 0)],
    ['a run of messages is ahead', (i) => (i % 2 === 0 && i > 20 && i < 200 ? 1800 : 0)],
    ['one producer is always ahead', (i) => (i % 20 === 6 ? 200 : 0)],
  ])('a fast clock starts and ends nothing: %s', async (name, lead) => {
    const topic = name.replaceAll(' ', '-');
    await createTopic(
      topic,
      2,
      times(600, (i) => at(i % 2, i + lead(i), i)),
    );
    const sorted = async (...args) =>
      numbersOf((await capture(topic, ...args)).messages).sort((a, b) => a - b);
    expect(await sorted('--last', 100)).toEqual(times(100, (i) => 500 + i));
    expect(await sorted('--from', iso(300), '--to', iso(540))).toEqual(times(240, (i) => 300 + i));
    expect(await sorted('--to', iso(240))).toEqual(times(240, (i) => i));
    const { stdout, messages } = await capture(topic, '--all');
    expect(stdout).toContain('In partition 0, a timestamp is far ahead');
    expect(numbersOf(messages).filter((i) => lead(i) === 0)).toEqual(
      times(600, (i) => i).filter((i) => lead(i) === 0),
    );
  });

  test('a flood of late messages does not put those before it ahead', async () => {
    // From 3000 on, partition 0 gets only old messages.
    await createTopic(
      'flood',
      2,
      times(3600, (i) => at(i % 2, i >= 3000 && i % 2 === 0 ? i - 9000 : i, i)),
    );
    const { stdout, messages } = await capture('flood', '--from', iso(2990));
    expect([messages.length, stdout.includes('note:')]).toEqual([610, false]);
    expect(
      (await capture('flood', '--last', 700)).messages.filter(({ partition }) => partition === 0),
    ).toHaveLength(350);
    expect((await capture('flood', '--last', 100)).stdout).toContain(
      'partition 0, which may not have been quiet',
    );
  });

  test('a partition is called quiet only if its timestamps settle that', async () => {
    await createTopic(
      'stalled',
      2,
      times(600, (i) => at(i < 100 ? 1 : 0, i)),
    );
    for (const range of [
      ['--last', 100],
      ['--from', iso(300), '--to', iso(400)],
    ])
      expect((await capture('stalled', ...range)).stdout).toContain(
        'Partition 1 had no message in this range',
      );

    // All of partition 0 is from a clock that is 30 minutes fast.
    const start = Math.floor((Date.now() - NOON) / 1000) - 600;
    await createTopic(
      'fast',
      2,
      times(600, (i) => at(i % 2, start + i + (i % 2 ? 0 : 1800))),
    );
    expect((await capture('fast', '--last', 100)).stdout).toContain(
      'partition 1, which may not have been quiet',
    );
    expect((await capture('fast', '--to', '1m ago')).stdout).toContain(
      'partition 0, which may not have been quiet',
    );
  });
});

test('a live capture has only new messages, each with the time that it arrived', async () => {
  await createTopic('live', 3, [at(0, 0)]);
  const running = startCapture([...onTopic('live'), '--live', '1h']);
  expect(String(await once(running.child.stderr, 'data'))).toContain('Listening: 0 messages');
  await running.holds(0);
  const bounds = [];
  for (const n of [1, 2, 3]) {
    const before = Date.now();
    await send('live', [{ partition: n % 2, key: String(n), value: JSON.stringify({ time: iso(n) }) }]);
    await running.holds(n);
    bounds.push([before, Date.now()]);
  }
  running.child.kill('SIGINT');
  const { files, header, messages } = await running.ended;
  expect([header.capture.partitions, messages.map(({ key }) => key)]).toEqual([3, ['1', '2', '3']]);
  const [source] = JSON.parse(tidemark(files, 'new', 'dump.jsonl').stdout).nodes;
  expect(source).toMatchObject({ eventTime: 'time', arrivalTime: 'kafka.arrived' });
  for (const [i, { arrived }] of messages.entries()) {
    expect(arrived).toBeGreaterThanOrEqual(bounds[i][0]);
    expect(arrived).toBeLessThanOrEqual(bounds[i][1]);
  }
});

test('a capture only reads: no group, no commit and no new topic', async () => {
  await createTopic('untouched', 1, [at(0, 1)]);
  const relay = await startRelay();
  const consumer = ['group.id=production', 'enable.auto.commit=true', 'allow.auto.create.topics=true'];
  expect((await startWith(consumer, onTopic('untouched', servers.relay)).ended).messages).toHaveLength(1);
  expect(
    (await startWith(consumer, [...onTopic('untouched', servers.relay), '--live', '300ms']).ended).stderr,
  ).toContain('No message arrived');
  const { status, stderr, files } = await startWith(consumer, onTopic('untuched', servers.relay)).ended;
  expect([status, stderr]).toEqual([
    2,
    'tidemark: There is no topic "untuched". Did you mean "untouched"?\n',
  ]);
  expect(existsSync(files.path('dump.jsonl'))).toBe(false);

  // Fetch, ListOffsets, Metadata and ApiVersions.
  expect(relay.apiKeys).toEqual(new Set([1, 2, 3, 18]));
  const { groups, topics } = await java('state');
  expect(groups).toEqual([]);
  expect(topics).toContain('untouched');
  expect(topics).not.toContain('untuched');
  // The broker makes this when any client first looks for a group.
  expect(topics).not.toContain('__consumer_offsets');
});
