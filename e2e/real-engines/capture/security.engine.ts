import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { KEY_PASSWORD, STORE_PASSWORD } from './certificates';
import { createTopic, java, onTopic, send, servers, startWith } from './kafka';
import { PLAIN_PASSWORD, SCRAM_PASSWORD } from './servers';

const { broker, login, mutual, secure } = servers;
const file = (name) => join(servers.folder, name);
/** As Kafka's documentation writes PEM into a properties file. */
const inline = (name) => readFileSync(file(name), 'utf8').trim().replace(/\r?\n/g, ' \\\n  ');
const jaas = (module, password) =>
  `sasl.jaas.config=org.apache.kafka.common.security.${module} required \\\n  username="reader" \\\n  password=${JSON.stringify(password).replaceAll('\\', '\\\\')};`;

const plain = (password) => [
  'security.protocol=SASL_PLAINTEXT',
  'sasl.mechanism=PLAIN',
  jaas('plain.PlainLoginModule', password),
];
const scram = (bits, password = SCRAM_PASSWORD) => [
  'security.protocol=SASL_SSL',
  `sasl.mechanism=SCRAM-SHA-${bits}`,
  jaas('scram.ScramLoginModule', password),
];
const trusting = (name, password = STORE_PASSWORD) => [
  `ssl.truststore.location=${file(name)}`,
  `ssl.truststore.password=${password}`,
];
const SSL = ['security.protocol=SSL', ...trusting('trust.jks')];
const keyStore = (name, password = STORE_PASSWORD) => [
  ...SSL,
  `ssl.keystore.location=${file(name)}`,
  `ssl.keystore.password=${password}`,
];
/** The same address, by a name that its certificate lacks. */
const byName = secure.replace('127.0.0.1', '127.1');

beforeAll(async () => {
  for (const topic of ['guarded', 'described', 'hidden']) await createTopic(topic, 1, [{ value: 'in' }]);
  // They may do nothing with any group.
  for (const user of ['reader', 'CN=client'])
    await java('allow', { topic: 'guarded', user, operation: 'read' });
  await java('allow', { topic: 'described', user: 'reader', operation: 'describe' });
});

test.each([
  ['PLAIN by JAAS', login, plain(PLAIN_PASSWORD)],
  [
    'PLAIN as librdkafka spells it',
    login,
    [
      'security.protocol=sasl_plaintext',
      'sasl.mechanisms=PLAIN',
      'sasl.username=reader',
      `sasl.password=${PLAIN_PASSWORD}`,
    ],
  ],
  [
    'SCRAM-SHA-256 and a JKS trust store with no password',
    secure,
    [...scram(256), ...trusting('trust.jks', '')],
  ],
  ['SCRAM-SHA-512 and a PKCS12 trust store', secure, [...scram(512), ...trusting('trust.p12')]],
  ['a PEM trust store', secure, [...scram(512), 'ssl.truststore.type=PEM', ...trusting('authority.pem', '')]],
  [
    'no check of the name',
    byName,
    [...scram(512), ...trusting('trust.jks'), 'ssl.endpoint.identification.algorithm='],
  ],
  ['no check of the certificate', secure, [...scram(512), 'enable.ssl.certificate.verification=false']],
  ['a JKS key store', mutual, [...keyStore('client.jks'), `ssl.key.password=${KEY_PASSWORD}`]],
  ['a PKCS12 key store', mutual, keyStore('client.p12')],
  ['a PEM key store', mutual, keyStore('client.pem', '')],
  [
    'PEM within the file',
    mutual,
    [
      'security.protocol=SSL',
      `ssl.truststore.certificates=${inline('authority.pem')}`,
      `ssl.keystore.certificate.chain=${inline('client.crt')}`,
      `ssl.keystore.key=${inline('client.key')}`,
      `ssl.key.password=${KEY_PASSWORD}`,
    ],
  ],
  [
    'PEM files as librdkafka names them',
    mutual,
    [
      'security.protocol=ssl',
      `ssl.ca.location=${file('authority.pem')}`,
      `ssl.certificate.location=${file('client.crt')}`,
      `ssl.key.location=${file('client.key')}`,
      `ssl.key.password=${KEY_PASSWORD}`,
    ],
  ],
])('it gets in with %s', async (_, address, properties) => {
  const args = ['--topic', 'guarded', '--out', 'dump.jsonl'];
  const { stderr, messages } = await startWith([`bootstrap.servers=${address}`, ...properties], args).ended;
  expect([stderr, messages]).toMatchObject(['', [{ payload: 'in' }]]);
});

test.each([
  ['a wrong PLAIN password', login, plain('wrong-s3cret'), /refused the username or the password for PLAIN/],
  [
    'a wrong SCRAM password',
    secure,
    [...scram(256, 'wrong-s3cret'), ...trusting('trust.jks')],
    /refused the username or the password/,
  ],
  [
    'a mechanism that is not offered',
    login,
    [...scram(256), 'security.protocol=SASL_PLAINTEXT'],
    /does not offer SCRAM-SHA-256/,
  ],
  ['no login', login, [], /closed the connection.*security\.protocol/],
  ['a login where none is taken', broker, plain(PLAIN_PASSWORD), /takes no SASL login/],
  ['no TLS', secure, [], /closed the connection.*security\.protocol/],
  ['TLS where there is none', broker, SSL, /security\.protocol|did not agree on TLS/],
  ['an unknown authority', secure, scram(256), /not trusted.*ssl\.truststore\.location/],
  ['another name', byName, [...scram(256), ...trusting('trust.jks')], /certificate for another name/],
  ['no client certificate', mutual, SSL, /wants a client certificate/],
  [
    'a wrong trust store password',
    secure,
    [...scram(256), ...trusting('trust.p12', 'wrong-s3cret')],
    /ssl\.truststore\.location: .*password is wrong/,
  ],
  [
    'a wrong key store password',
    mutual,
    keyStore('client.p12', 'wrong-s3cret'),
    /ssl\.keystore\.location: .*password is wrong/,
  ],
  [
    'a wrong key password',
    mutual,
    [...keyStore('client.jks'), 'ssl.key.password=wrong-s3cret'],
    /ssl\.keystore\.location: .*password is wrong/,
  ],
])('%s is named', async (_, address, properties, cause) => {
  const { status, stderr } = await startWith(properties, onTopic('guarded', address)).ended;
  expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
});

test.each(['described', 'hidden'])('the topic %s needs the permission to read', async (topic) => {
  const { status, stderr } = await startWith(plain(PLAIN_PASSWORD), onTopic(topic, login)).ended;
  expect([status, stderr]).toEqual([2, expect.stringContaining('takes the Read permission')]);
});

test('a live capture outlasts its login, which this listener ends after a second', async () => {
  await createTopic('renewed', 1);
  await java('allow', { topic: 'renewed', user: 'reader', operation: 'read' });
  const running = startWith(plain(PLAIN_PASSWORD), [...onTopic('renewed', login), '--live', '1h']);
  await running.holds(0);
  await new Promise((resolve) => setTimeout(resolve, 2500));
  await send('renewed', [{ value: 'in' }]);
  await running.holds(1);
  running.child.kill('SIGINT');
  expect((await running.ended).stdout).toContain('Stopped early, and saved 1 message');
});
