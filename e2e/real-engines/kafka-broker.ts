import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { root } from '../../scripts/built.mjs';

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Runs a program to its end, and expects it to succeed. */
export function succeed(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
  expect(status, `${stdout}${stderr}`.slice(-6000)).toBe(0);
}

/** Starts a broker on loopback for as long as the running test lasts, and gives its address. */
export async function startBroker(files) {
  succeed(
    `${root}jvm/kafka-broker`,
    'mvn',
    '-B',
    '-q',
    'dependency:build-classpath',
    `-Dmdep.outputFile=${files.path('classpath')}`,
  );
  const [address, controller] = (await freePorts(2)).map((port) => `127.0.0.1:${port}`);
  const settings = {
    'process.roles': 'broker,controller',
    'node.id': 1,
    'controller.quorum.voters': `1@${controller}`,
    'controller.listener.names': 'CONTROLLER',
    listeners: `PLAINTEXT://${address},CONTROLLER://${controller}`,
    'log.dirs': files.path('kafka'),
    'offsets.topic.replication.factor': 1,
    'offsets.topic.num.partitions': 1,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'transaction.state.log.num.partitions': 1,
  };
  const config = files.write(
    'server.properties',
    Object.entries(settings)
      .map((setting) => setting.join('='))
      .join('\n'),
  );
  const java = ['-Xmx512m', '-cp', files.read('classpath')];
  succeed(
    files.folder,
    'java',
    ...java,
    'kafka.tools.StorageTool',
    'format',
    '-t',
    'dGlkZW1hcmstdGVzdHMtMQ',
    '-c',
    config,
  );
  const broker = spawn('java', [...java, 'kafka.Kafka', config], { stdio: 'ignore' });
  const ended = once(broker, 'exit');
  onTestFinished(async () => {
    broker.kill('SIGKILL');
    await ended;
  });
  return address;
}
