import { expect, test } from 'vitest';
import { scratch } from '../testing/scratch';
import { clusterAccess, registryAccess } from './access';
import { ClientProperties } from './client-properties';

// Nothing here connects.
const read = (...lines) => ClientProperties.read(scratch().write('client.properties', lines.join('\r\n')));

test('brokers are read as tools print them', async () => {
  const { brokers } = await clusterAccess(
    await read('bootstrap.servers=x:1'),
    'SASL_SSL://a.example:9093, [::1]:1 b',
  );
  expect(brokers).toEqual([
    { host: 'a.example', port: 9093 },
    { host: '::1', port: 1 },
    { host: 'b', port: 9092 },
  ]);
});

test.each([
  [
    `sasl.jaas.config=x.PlainLoginModule required password='a username="b"; c' username='u';`,
    'a username="b"; c',
  ],
  [
    String.raw`sasl.jaas.config = x.PlainLoginModule required username=u password="a\\"b\\\\c";`,
    String.raw`a"b\c`,
  ],
  [`properties.sasl.jaas.config: x.PlainLoginModule required username="u" password="p";`, 'p'],
  [`sasl.username=u\n#sasl.password=old\nsasl.password=a\\tb#c`, String.raw`a\tb#c`],
])('the login in %s', async (line, password) => {
  const { sasl } = await clusterAccess(
    await read('security.protocol=SASL_PLAINTEXT', 'sasl.mechanism=PLAIN', line),
    'a:1',
  );
  expect(sasl).toEqual({ mechanism: 'PLAIN', username: 'u', password });
});

test.each([
  ['security.protocol=s3cret', /must be PLAINTEXT, SSL/],
  ['sasl.password=s3cret', /security\.protocol: The file has a login/],
  ['security.protocol=SASL_SSL', /GSSAPI, the default, is not supported/],
  ['security.protocol=SASL_SSL\nsasl.mechanism=OAUTHBEARER', /OAUTHBEARER is not supported/],
  ['security.protocol=SASL_SSL\nsasl.mechanism=PLAIN password=s3cret', /This mechanism is not supported/],
  [
    'security.protocol=SASL_SSL\nsasl.mechanism=PLAIN\nsasl.jaas.config=x required password="s3cret";',
    /needs a username/,
  ],
  [
    'security.protocol=SASL_SSL\nsasl.mechanism=PLAIN\nsasl.jaas.config=${file:/s3cret:jaas}',
    /config provider/,
  ],
  ['security.protocol=SSL\nssl.key.location=s3cret', /ssl\.key\.location: .*no such file/],
  ['security.protocol=SSL\nssl.truststore.location=client.properties', /not PEM, JKS or PKCS12.*keytool/],
  ['security.protocol=SSL\nssl.keystore.location=client.properties', /not PEM, JKS or PKCS12.*keytool/],
  [
    'security.protocol=SSL\nssl.ca.pem=-----BEGIN CERTIFICATE----- s3cret -----END CERTIFICATE-----',
    /damaged/,
  ],
  ['bootstrap.servers=ann:s3cret@a:1', /host:port/],
  ['schema.registry.url=https://ann:12/s3cret@a', /must be a URL/],
  ['schema.registry.url=https://ann:s3cret%@a', /must be a URL/],
  ['schema.registry.url=ann:s3cret@a', /must be a URL/],
])('%j is refused, and not quoted', async (text, cause) => {
  const properties = await read('bootstrap.servers=a:1', text);
  const { message } = await clusterAccess(properties)
    .then(() => registryAccess(properties))
    .catch((error) => error);
  expect(message).toMatch(cause);
  expect(message).not.toContain('s3cret');
});
