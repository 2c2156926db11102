import { X509Certificate } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { createSecureContext, type ConnectionOptions, type SecureContextOptions } from 'node:tls';
import type { JksResult } from 'jks-js';
import type { ClientProperties } from './client-properties';

const JKS_MAGIC = 'feedfeed';
const BLOCK = /-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \1-----/gs;
const TO_PKCS12 = 'keytool -importkeystore -srckeystore OLD -destkeystore new.p12 -deststoretype PKCS12';

/** The PEM blocks of a kind. A properties file has lost their line breaks, which OpenSSL needs. */
function blocksOf(text: string | Buffer, kind: 'CERTIFICATE' | 'PRIVATE KEY'): string[] {
  return Array.from(text.toString().matchAll(BLOCK))
    .filter(([, label]) => label!.endsWith(kind))
    .map(([block, label, body]) =>
      body!.includes('\n')
        ? block
        : `-----BEGIN ${label}-----\n${body!.replace(/\s/g, '').replace(/.{1,64}/g, '$&\n')}-----END ${label}-----`,
    );
}

/** The `ssl.` settings after a prefix, in Java's spelling and in librdkafka's. */
class TlsSettings {
  constructor(
    private readonly properties: ClientProperties,
    private readonly prefix: string,
  ) {}

  get(name: string): string | undefined {
    return this.properties.get(`${this.prefix}ssl.${name}`);
  }

  refuse(name: string, message: string): never {
    return this.properties.refuse(`${this.prefix}ssl.${name}`, message);
  }

  /** The first of `names` that is set, with its text or what its file holds. */
  async content(...names: string[]): Promise<{ name: string; bytes: Buffer } | undefined> {
    // "probe" asks librdkafka for the system's authorities.
    const name = names.find((each) => (this.get(each) ?? 'probe') !== 'probe');
    if (name === undefined) return undefined;
    if (!name.endsWith('.location')) return { name, bytes: Buffer.from(this.get(name)!) };
    const setting = `${this.prefix}ssl.${name}`;
    const path = this.properties.path(setting)!;
    const bytes = await this.properties.onDisk(setting, async () => {
      if (!(await stat(path)).isDirectory()) return readFile(path);
      const files = (await readdir(path)).filter((file) => /\.(?:pem|crt|\d)$/.test(file));
      return Buffer.concat(await Promise.all(files.map((file) => readFile(join(path, file)))));
    });
    return { name, bytes };
  }

  async javaStore(store: 'truststore' | 'keystore', bytes: Buffer): Promise<JksResult[string][]> {
    const { toPem } = await import('jks-js');
    try {
      return Object.values(toPem(bytes, this.get(`${store}.password`) ?? '', this.get('key.password')));
    } catch {
      return this.refuse(
        `${store}.location`,
        `This could not be opened. Either its password is wrong, or it is not PEM, JKS or PKCS12; convert another kind with "${TO_PKCS12}".`,
      );
    }
  }
}

async function authorities(settings: TlsSettings): Promise<string[] | undefined> {
  const given = await settings.content(
    'truststore.certificates',
    'truststore.location',
    'ca.pem',
    'ca.location',
  );
  if (!given) return undefined;
  const { name, bytes } = given;
  const found = blocksOf(bytes, 'CERTIFICATE');
  if (found.length === 0 && name === 'truststore.location') {
    for (const { ca, cert } of await settings.javaStore('truststore', bytes))
      found.push(...blocksOf(ca ?? cert ?? '', 'CERTIFICATE'));
  }
  try {
    // Node passes over a damaged one in silence.
    if (found.map((pem) => new X509Certificate(pem)).length > 0) return found;
  } catch {
    settings.refuse(name, 'A certificate in this is damaged.');
  }
  return settings.refuse(
    name,
    'No certificate was found in this. Give one as PEM, which starts "-----BEGIN".',
  );
}

/** The client's own key and certificates, for a server that asks for them. */
async function identity(settings: TlsSettings): Promise<[name: string, SecureContextOptions] | undefined> {
  const key = await settings.content('keystore.key', 'keystore.location', 'key.pem', 'key.location');
  if (!key) return undefined;
  const { name, bytes } = key;
  const [pem] = blocksOf(bytes, 'PRIVATE KEY');
  if (pem !== undefined) {
    const chain = await settings.content(
      'keystore.certificate.chain',
      'certificate.pem',
      'certificate.location',
    );
    const cert = blocksOf(chain?.bytes ?? bytes, 'CERTIFICATE').join('\n');
    if (!cert) settings.refuse(name, 'This key comes with no certificate.');
    return [name, { key: pem, cert, passphrase: settings.get('key.password') }];
  }
  if (name !== 'keystore.location')
    settings.refuse(name, 'No private key was found in this. Give one as PEM.');
  if (bytes.toString('hex', 0, 4) !== JKS_MAGIC)
    return [name, { pfx: bytes, passphrase: settings.get('keystore.password') }];
  const entry = (await settings.javaStore('keystore', bytes)).find((each) => each.key);
  return [name, entry ?? settings.refuse(name, 'This key store holds no private key.')];
}

/** `prefix` is what stands before `ssl.` in the names of the settings. */
export async function tlsOptions(properties: ClientProperties, prefix = ''): Promise<ConnectionOptions> {
  const settings = new TlsSettings(properties, prefix);
  const ca = await authorities(settings);
  const [name, own] = (await identity(settings)) ?? [];
  try {
    createSecureContext(own);
  } catch {
    settings.refuse(
      name!,
      own!.pfx
        ? `This could not be opened. Either its password is wrong, or it is not PEM, JKS or PKCS12 with today's ciphers; convert it with Java 17's "${TO_PKCS12}".`
        : `This key could not be used. Either ${prefix}ssl.key.password is wrong, or it is not the certificate's key.`,
    );
  }
  const naming = `${prefix}ssl.endpoint.identification.algorithm`;
  const anyName = properties.isBlank(naming) || properties.get(naming)?.toLowerCase() === 'none';
  return {
    ...own,
    ca,
    rejectUnauthorized: properties.get(`${prefix}enable.ssl.certificate.verification`) !== 'false',
    ...(anyName && { checkServerIdentity: () => undefined }),
  };
}
