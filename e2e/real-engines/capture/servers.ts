// One real broker and one real schema registry (Apicurio, by its Confluent API) for all tests of capturing.

import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { root } from '../../../scripts/built.mjs';
import { freePorts, launchBroker, startJava, succeed } from '../kafka-broker';
import { makeCertificates, STORE_PASSWORD } from './certificates';

/** With signs that a properties file or JAAS must escape. */
export const PLAIN_PASSWORD = String.raw`s3cret "a\b"; #=`;
export const SCRAM_PASSWORD = 'scram-s3cret';

const PLATFORM = `${{ darwin: 'osx', win32: 'windows' }[process.platform] ?? 'linux'}-${process.arch === 'arm64' ? 'aarch_64' : 'x86_64'}`;
const QUICK = ['-Xmx400m', '-XX:TieredStopAtLevel=1'];

async function untilAnswering(url) {
  for (let tries = 0; tries < 600; tries++) {
    if (await fetch(url).catch(() => undefined)) return;
    await sleep(200);
  }
  throw new Error(`Nothing answers at ${url}.`);
}

function brokerSettings(folder) {
  const security = 'org.apache.kafka.common.security';
  const plain = `${security}.plain.PlainLoginModule required user_reader=${JSON.stringify(PLAIN_PASSWORD)};`;
  const scram = `${security}.scram.ScramLoginModule required;`;
  return {
    'ssl.keystore.location': join(folder, 'server.p12'),
    'ssl.keystore.password': STORE_PASSWORD,
    'ssl.truststore.location': join(folder, 'trust.jks'),
    'listener.name.mutual.ssl.client.auth': 'required',
    'listener.name.login.sasl.enabled.mechanisms': 'PLAIN',
    'listener.name.login.plain.sasl.jaas.config': plain.replaceAll('\\', '\\\\'),
    'listener.name.login.plain.connections.max.reauth.ms': 1000,
    'listener.name.secure.sasl.enabled.mechanisms': 'SCRAM-SHA-256,SCRAM-SHA-512',
    'listener.name.secure.scram-sha-256.sasl.jaas.config': scram,
    'listener.name.secure.scram-sha-512.sasl.jaas.config': scram,
    // Any other user may do only what a test allows.
    'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
    'super.users': 'User:ANONYMOUS',
    'auto.create.topics.enable': true,
    'log.cleaner.backoff.ms': 200,
    'log.cleaner.dedupe.buffer.size': 2 ** 22,
    // The tests' messages are dated long ago, and a few far ahead.
    'log.retention.ms': -1,
    'log.message.timestamp.after.max.ms': Number.MAX_SAFE_INTEGER,
  };
}

export default async function setup({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), 'tidemark-'));
  const stops = [];
  const stopAll = async () => {
    await Promise.all(stops.map((stop) => stop()));
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    succeed(
      `${root}jvm/kafka-capture`,
      'mvn',
      '-B',
      '-q',
      'validate',
      `-Dinto=${folder}`,
      `-Dplatform=${PLATFORM}`,
    );
    chmodSync(join(folder, 'protoc.exe'), 0o755);
    makeCertificates(folder);
    const [registryPort, driverPort, ...ports] = await freePorts(7);
    const [mutual, login, secure, behindRelay, relay] = ports.map((port) => `127.0.0.1:${port}`);
    const jar = join(folder, 'registry', 'apicurio-registry-app-2.3.1.Final-runner.jar');
    stops.push(
      startJava(
        ...QUICK,
        '-Dquarkus.http.host=127.0.0.1',
        `-Dquarkus.http.port=${registryPort}`,
        '-jar',
        jar,
      ),
    );
    const { address, classpath, stop } = await launchBroker(folder, {
      listeners: [
        { name: 'MUTUAL', protocol: 'SSL', address: mutual },
        { name: 'LOGIN', protocol: 'SASL_PLAINTEXT', address: login },
        { name: 'SECURE', protocol: 'SASL_SSL', address: secure },
        { name: 'RELAYED', protocol: 'PLAINTEXT', address: behindRelay, advertised: relay },
      ],
      settings: brokerSettings(folder),
      formatting: [256, 512].flatMap((bits) => [
        '--add-scram',
        `SCRAM-SHA-${bits}=[name=reader,password=${SCRAM_PASSWORD}]`,
      ]),
    });
    stops.push(stop);
    const withAvro = [classpath, join(folder, 'avro.jar')].join(delimiter);
    stops.push(
      startJava(
        ...QUICK,
        '-cp',
        withAvro,
        `${root}jvm/kafka-capture/Driver.java`,
        address,
        String(driverPort),
      ),
    );
    const registry = `http://127.0.0.1:${registryPort}/apis/ccompat/v6`;
    const driver = `http://127.0.0.1:${driverPort}`;
    await Promise.all([registry, driver].map(untilAnswering));
    provide('servers', {
      folder,
      broker: address,
      mutual,
      login,
      secure,
      behindRelay,
      relay,
      registry,
      driver,
    });
  } catch (error) {
    await stopAll();
    throw error;
  }
  return stopAll;
}
