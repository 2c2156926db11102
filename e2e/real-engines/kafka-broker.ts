import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { root } from '../../scripts/built.mjs';

export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Runs a program to its end, and expects it to succeed. */
export function succeed(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
  if (status !== 0) throw new Error(`${program} failed.\n${`${stdout}${stderr}`.slice(-6000)}`);
}

/** Starts Java, and gives the function that ends it. */
export function startJava(...args) {
  const java = spawn('java', args, { stdio: 'ignore' });
  const ended = once(java, 'exit');
  return async () => {
    java.kill('SIGKILL');
    await ended;
  };
}

/** Starts a broker on loopback that keeps its files in `folder`. It listens on `listeners` too. */
export async function launchBroker(folder, { listeners = [], settings = {}, formatting = [] } = {}) {
  const path = (name) => join(folder, name);
  succeed(
    `${root}jvm/kafka-broker`,
    'mvn',
    '-B',
    '-q',
    'dependency:build-classpath',
    `-Dmdep.outputFile=${path('classpath')}`,
  );
  const [address, controller] = (await freePorts(2)).map((port) => `127.0.0.1:${port}`);
  const all = [{ name: 'PLAINTEXT', protocol: 'PLAINTEXT', address }, ...listeners];
  const each = (describe) => all.map(describe).join(',');
  const config = {
    'process.roles': 'broker,controller',
    'node.id': 1,
    'controller.quorum.voters': `1@${controller}`,
    'controller.listener.names': 'CONTROLLER',
    listeners: `${each(({ name, address }) => `${name}://${address}`)},CONTROLLER://${controller}`,
    'advertised.listeners': each(({ name, address, advertised = address }) => `${name}://${advertised}`),
    'listener.security.protocol.map': `${each(({ name, protocol }) => `${name}:${protocol}`)},CONTROLLER:PLAINTEXT`,
    'log.dirs': path('kafka'),
    'offsets.topic.replication.factor': 1,
    'offsets.topic.num.partitions': 1,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'transaction.state.log.num.partitions': 1,
    ...settings,
  };
  const file = path('server.properties');
  writeFileSync(
    file,
    Object.entries(config)
      .map((setting) => setting.join('='))
      .join('\n'),
  );
  const classpath = readFileSync(path('classpath'), 'utf8');
  const java = ['-Xmx512m', '-cp', classpath];
  const format = ['format', '-t', 'dGlkZW1hcmstdGVzdHMtMQ', '-c', file, ...formatting];
  succeed(folder, 'java', ...java, 'kafka.tools.StorageTool', ...format);
  return { address, classpath, stop: startJava(...java, 'kafka.Kafka', file) };
}

/** Starts a broker on loopback for as long as the running test lasts, and gives its address. */
export async function startBroker(files, options) {
  const { address, stop } = await launchBroker(files.folder, options);
  onTestFinished(stop);
  return address;
}
