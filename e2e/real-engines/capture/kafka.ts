// What the tests do with the servers, and with the built command.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, inject, onTestFinished } from 'vitest';
import { scratch } from '../../../main/testing/scratch';
import { dist } from '../../../scripts/built.mjs';

export const servers = inject('servers');
export const NOON = Date.UTC(2026, 0, 1, 12);

// A copy, with no node_modules in reach.
const bundle = join(servers.folder, 'main');
cpSync(join(dist, 'main'), bundle, { recursive: true });

/** Asks jvm/kafka-capture/Driver.java. */
export async function java(what, request = {}) {
  const response = await fetch(`${servers.driver}/${what}`, {
    method: 'POST',
    body: JSON.stringify(request),
    headers: { connection: 'close' },
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const base64 = (content) =>
  content === undefined || content === null ? null : Buffer.from(content).toString('base64');

/** Keys and values are text or bytes. `how` has the producer's `settings`, and `begin` and `end` for a transaction. */
export function send(topic, messages, how = {}) {
  const encoded = messages.map(({ key, value, headers = [], ...rest }) => ({
    ...rest,
    key: base64(key),
    value: base64(value),
    headers: headers.map(([name, content]) => [name, base64(content)]),
  }));
  return java('send', { topic, messages: encoded, ...how });
}

export async function createTopic(topic, partitions, messages = [], settings = {}) {
  await java('create', { topic, partitions, settings });
  await send(topic, messages);
}

export const times = (length, make) => Array.from({ length }, (_, i) => make(i));
export const inLogOrder = (lines) =>
  lines.toSorted((a, b) => a.partition - b.partition || a.offset - b.offset);

/** Starts `tidemark capture`. Once it has `ended`, no secret may be in what it printed or wrote. */
export function startCapture(args, files = scratch()) {
  const child = spawn(process.execPath, [join(bundle, 'cli.js'), 'capture', ...args.map(String)], {
    cwd: files.folder,
    env: { ...process.env, TIDEMARK_HOME: files.path('home'), NODE_PATH: '' },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const written = (name = 'dump.jsonl') => (existsSync(files.path(name)) ? files.read(name) : '');
  const lines = (name) =>
    written(name)
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => {
      expect(stdout + stderr + written()).not.toContain('s3cret');
      expect(existsSync(files.path('home'))).toBe(false);
      const [header, ...messages] = lines();
      return { status, stdout, stderr, header, messages, files };
    },
  );
  /** Waits until a file has a header and so many messages. */
  const holds = (messages, name) =>
    expect.poll(() => lines(name).length, { timeout: 30_000, interval: 20 }).toBeGreaterThan(messages);
  return { child, ended, holds, lines };
}

export const onTopic = (topic, brokers = servers.broker) => [
  '--brokers',
  brokers,
  '--topic',
  topic,
  '--out',
  'dump.jsonl',
];
export const capture = (topic, ...args) => startCapture([...onTopic(topic), ...args]).ended;

/** With a properties file of these lines. */
export function startWith(properties, args) {
  const files = scratch();
  files.write('client.properties', properties.join('\n'));
  return startCapture(['--config', 'client.properties', ...args], files);
}

/** Listens on loopback for as long as the test lasts, and gives the address. */
export async function listening(server, port = 0) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const cut = () => sockets.forEach((socket) => socket.destroy());
  const close = () => {
    server.close();
    cut();
  };
  onTestFinished(close);
  return { address: `127.0.0.1:${server.address().port}`, cut, close };
}

/** Stands at the address that one of the broker's listeners advertises. It passes on `allowance` bytes of answers, and then hangs. */
export async function startRelay(allowance = Infinity) {
  const portOf = (address) => Number(address.split(':')[1]);
  const relay = { allowance, apiKeys: new Set() };
  const server = createServer((client) => {
    const broker = connect(portOf(servers.behindRelay), '127.0.0.1').on('error', () => {});
    let requests = Buffer.alloc(0);
    client.on('data', (bytes) => {
      broker.write(bytes);
      requests = Buffer.concat([requests, bytes]);
      while (requests.length >= 6 && requests.length >= 4 + requests.readInt32BE()) {
        relay.apiKeys.add(requests.readInt16BE(4));
        requests = requests.subarray(4 + requests.readInt32BE());
      }
    });
    broker.on('data', (bytes) => (relay.allowance -= bytes.length) >= 0 && client.write(bytes));
    client.on('close', () => broker.destroy());
  });
  return Object.assign(relay, await listening(server, portOf(servers.relay)));
}
