import { readdirSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { capture } from '../../../main/kafka/capture';
import { scratch } from '../../../main/testing/scratch';
import { freePorts } from '../kafka-broker';
import {
  createTopic,
  java,
  listening,
  NOON,
  onTopic,
  send,
  servers,
  startCapture,
  startRelay,
  startWith,
  times,
} from './kafka';

const IMPATIENT = ['request.timeout.ms=1000'];
const TOTAL = 6000;
/** Less than half of the topic. */
const SOME_BYTES = 2_000_000;
const numbersOf = (messages) => messages.map(({ key }) => Number(key));

beforeAll(() =>
  createTopic(
    'long',
    2,
    times(TOTAL, (i) => ({
      partition: Number(i % 5 === 0),
      ts: NOON + i,
      key: String(i),
      value: 'x'.repeat(1000),
    })),
  ),
);

/** It must end at one time in both partitions. */
function expectStartOfTopic(messages) {
  expect(messages.length).toBeGreaterThan(0);
  expect(messages.length).toBeLessThan(TOTAL);
  expect(numbersOf(messages)).toEqual(times(messages.length, (i) => i));
}

test.each([
  ['is down', async () => `127.0.0.1:${(await freePorts(1))[0]}`, /refused the connection/],
  ['never answers', async () => (await listening(createServer())).address, /did not answer within 1s/],
  ['is a web server', async () => (await listening(createHttpServer())).address, /may not be Kafka/],
  [
    'advertises an address that is out of reach',
    async () => servers.behindRelay,
    /names its broker 1 as .*advertised\.listeners.*refused/,
  ],
])('a broker that %s gets one line, and leaves no file', async (_, start, cause) => {
  const { status, stderr, files } = await startWith(IMPATIENT, onTopic('long', await start())).ended;
  expect(stderr).toMatch(/^tidemark: .*127\.0\.0\.1:\d+.*\n$/);
  expect(stderr).toMatch(cause);
  expect([status, readdirSync(files.folder)]).toEqual([2, ['client.properties']]);
});

test('one good broker in the list is enough', async () => {
  const { address } = await listening(createServer());
  const { messages } = await startCapture([...onTopic('long', `${address},${servers.broker}`), '--last', 1])
    .ended;
  expect(numbersOf(messages)).toEqual([TOTAL - 1]);
});

test('when the broker hangs midway, what was read is kept', async () => {
  await startRelay(SOME_BYTES);
  const { status, stdout, stderr, messages } = await startWith(IMPATIENT, onTopic('long', servers.relay))
    .ended;
  expect([status, stderr]).toEqual([2, expect.stringContaining('did not answer within 1s')]);
  expect(stdout).toContain(`Saved ${messages.length.toLocaleString('en-US')} messages`);
  expectStartOfTopic(messages);
});

test('a broken connection is made again, and nothing is lost or repeated', async () => {
  const relay = await startRelay(SOME_BYTES);
  const running = startCapture(onTopic('long', servers.relay));
  await expect.poll(() => relay.allowance, { timeout: 30_000 }).toBeLessThan(0);
  relay.cut();
  relay.allowance = Infinity;
  const { status, messages } = await running.ended;
  expect([status, numbersOf(messages)]).toEqual([0, times(TOTAL, (i) => i)]);
});

test('messages that are deleted during a capture are told of', async () => {
  await createTopic(
    'fleeting',
    1,
    times(TOTAL, (i) => ({ key: String(i), value: 'x'.repeat(1000) })),
  );
  const relay = await startRelay(SOME_BYTES);
  const running = startCapture(onTopic('fleeting', servers.relay));
  await expect.poll(() => relay.allowance, { timeout: 30_000 }).toBeLessThan(0);
  await java('trim', { topic: 'fleeting', before: TOTAL - 2 });
  relay.cut();
  relay.allowance = Infinity;
  const { stdout, messages } = await running.ended;
  expect(stdout).toContain('Some messages of partition 0 were deleted before they could be read');
  expect(numbersOf(messages).slice(-2)).toEqual([TOTAL - 2, TOTAL - 1]);
});

test('when the broker goes away from a live capture, what arrived is kept', async () => {
  await createTopic('brief', 1);
  const relay = await startRelay();
  const running = startWith(IMPATIENT, [...onTopic('brief', servers.relay), '--live', '1h']);
  await running.holds(0);
  await send('brief', [{ key: '1', value: '{}' }]);
  await running.holds(1);
  relay.close();
  const { status, stderr, messages } = await running.ended;
  expect([status, stderr, numbersOf(messages)]).toEqual([
    2,
    expect.stringContaining('refused the connection'),
    [1],
  ]);
});

test.each([
  [
    'a pause',
    /Tidemark was paused for/,
    ({ child }) => child.kill('SIGSTOP'),
    ({ child }) => child.kill('SIGCONT'),
  ],
  [
    'an outage',
    /The broker of partition 0 gave no answer for/,
    (_, relay) => (relay.allowance = 0),
    (_, relay) => {
      relay.cut();
      relay.allowance = Infinity;
    },
  ],
])('%s ends a live capture, with no arrival time from after it', async (name, cause, begin, end) => {
  const topic = name.replace(' ', '-');
  await createTopic(topic, 1);
  const relay = await startRelay();
  const running = startCapture([...onTopic(topic, servers.relay), '--live', '1h']);
  await running.holds(0);
  await send(topic, [{ key: '1', value: '{}' }]);
  await running.holds(1);
  begin(running, relay);
  await send(topic, [{ key: '2', value: '{}' }]);
  await sleep(3000);
  end(running, relay);
  const { status, stderr, messages } = await running.ended;
  expect([status, stderr, numbersOf(messages)]).toEqual([2, expect.stringMatching(cause), [1]]);
});

test('while the registry hangs, progress says so, and counts only what is saved', async () => {
  await createTopic('framed', 1, [{ value: [0, 0, 0, 0, 1, 2] }]);
  const { address } = await listening(createServer());
  const stop = new AbortController();
  const heard = [];
  const request = { brokers: servers.broker, registry: `http://${address}`, topic: 'framed', replace: false };
  await capture(
    { ...request, range: { kind: 'between' }, out: scratch().path('dump.jsonl') },
    {
      signal: stop.signal,
      onProgress: (progress) => heard.push(progress) && progress.doing.startsWith('Waiting') && stop.abort(),
    },
  );
  expect(heard.at(-1).doing).toBe('Waiting for the schema registry');
  expect(heard.filter(({ done }) => done > 0)).toEqual([]);
});

test.each([
  ['SIGINT', 130],
  ['SIGKILL', null],
])('%s keeps what was read', async (signal, code) => {
  await startRelay(SOME_BYTES);
  const running = startCapture(onTopic('long', servers.relay));
  await running.holds(1);
  running.child.kill(signal);
  const { status, messages } = await running.ended;
  expect(status).toBe(code);
  expectStartOfTopic(messages);
});

test('a file is replaced only when asked, and only by a complete capture', async () => {
  const files = scratch();
  files.write('dump.jsonl', '"precious"\n');
  const attempt = (...args) => startCapture([...onTopic('long'), ...args], files).ended;
  expect(await attempt()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('exists'),
    header: 'precious',
  });
  expect(await attempt('--force', '--from', '1s')).toMatchObject({ status: 2, header: 'precious' });

  await startRelay(SOME_BYTES);
  const running = startCapture([...onTopic('long', servers.relay), '--force'], files);
  await running.holds(1, 'dump-partial.jsonl');
  running.child.kill('SIGINT');
  expect(await running.ended).toMatchObject({
    header: 'precious',
    stdout: expect.stringMatching(/Stopped early.*dump-partial\.jsonl/),
  });
  expectStartOfTopic(running.lines('dump-partial.jsonl').slice(1));

  expect((await attempt('--force')).messages).toHaveLength(TOTAL);
  expect(readdirSync(files.folder)).toEqual(['dump-partial.jsonl', 'dump.jsonl']);
});
