import { createPrivateKey } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toPem } from 'jks-js';
import { succeed } from '../kafka-broker';

export const STORE_PASSWORD = 'store-s3cret';
export const KEY_PASSWORD = 'key-s3cret';

/** An authority, a server for 127.0.0.1 and a client, made by keytool, in each form that clients keep them in. */
export function makeCertificates(folder) {
  const keytool = (line) =>
    succeed(folder, 'keytool', '-J-XX:TieredStopAtLevel=1', '-noprompt', ...line.split(' '));
  const store = (name) => `-keystore ${name} -storepass ${STORE_PASSWORD}`;
  const pair = (alias) =>
    `-genkeypair ${store('all.p12')} -alias ${alias} -dname CN=${alias} -keyalg RSA -keysize 2048`;
  keytool(`${pair('authority')} -ext bc:c`);
  keytool(`${pair('server')} -signer authority -ext san=ip:127.0.0.1`);
  keytool(`${pair('client')} -signer authority`);
  keytool(`-exportcert ${store('all.p12')} -alias authority -rfc -file authority.pem`);
  const copy = (alias, file, type, keyPassword = STORE_PASSWORD) =>
    keytool(
      `-importkeystore -srckeystore all.p12 -srcstorepass ${STORE_PASSWORD} -srcalias ${alias} -destkeystore ${file} -deststoretype ${type} -deststorepass ${STORE_PASSWORD} -destkeypass ${keyPassword}`,
    );
  copy('server', 'server.p12', 'PKCS12');
  copy('client', 'client.p12', 'PKCS12');
  copy('client', 'client.jks', 'JKS', KEY_PASSWORD);
  for (const [file, type] of [
    ['trust.jks', 'JKS'],
    ['trust.p12', 'PKCS12'],
  ])
    keytool(`-importcert ${store(file)} -storetype ${type} -alias authority -file authority.pem`);

  // keytool cannot write a key as PEM.
  const { key, cert } = toPem(readFileSync(join(folder, 'client.jks')), STORE_PASSWORD, KEY_PASSWORD).client;
  const locked = createPrivateKey(key).export({
    type: 'pkcs8',
    format: 'pem',
    cipher: 'aes-256-cbc',
    passphrase: KEY_PASSWORD,
  });
  writeFileSync(join(folder, 'client.key'), locked);
  writeFileSync(join(folder, 'client.crt'), cert);
  writeFileSync(join(folder, 'client.pem'), `${key}\n${cert}`);
}
