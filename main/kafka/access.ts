// From what the user gave to how a cluster and its registry are reached.

import type { ConnectionOptions } from 'node:tls';
import { MINUTE, SECOND } from '../../shared/base/duration';
import { BadInput } from '../../shared/base/problem';
import type { ClientProperties } from './client-properties';
import { tlsOptions } from './tls';

export interface Address {
  host: string;
  port: number;
}

const MECHANISMS = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'] as const;
const OTHER_MECHANISMS = ['GSSAPI', 'OAUTHBEARER', 'AWS_MSK_IAM'];

interface Login {
  username: string;
  password: string;
}

export interface ClusterAccess {
  brokers: Address[];
  clientId: string;
  tls?: ConnectionOptions;
  sasl?: Login & { mechanism: (typeof MECHANISMS)[number] };
  committedOnly: boolean;
  /** How long a server may stay silent, in milliseconds. */
  timeout: number;
}

export interface RegistryAccess {
  /** Each is tried in turn. A URL has no login left in it. */
  servers: { url: URL; authorization?: string }[];
  headers: Record<string, string>;
  tls: ConnectionOptions;
  timeout: number;
}

const ADDRESS = /^(?:[a-z_]+:\/\/)?(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?\/?$/i;

export function formatAddress({ host, port }: Address): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

function readAddresses(text = ''): Address[] {
  const written = text.split(/[\s,]+/).filter(Boolean);
  if (written.length === 0)
    throw new BadInput({
      message: 'No broker is named. Give one as host:port, or a properties file with bootstrap.servers.',
    });
  return written.map((each) => {
    const [, ipv6, name, port = '9092'] = ADDRESS.exec(each) ?? [];
    const host = ipv6 ?? name;
    if (host !== undefined && Number(port) >= 1 && Number(port) <= 65_535)
      return { host, port: Number(port) };
    // It is not quoted, since it may hold a password.
    throw new BadInput({
      message: 'Write each broker as host:port, with commas between. A login goes in the properties file.',
    });
  });
}

function jaasOption(jaas: string, option: string): string | undefined {
  const options = jaas.matchAll(/([\w.]+)\s*=\s*(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|([^\s;]+))/g);
  const [, , double, single, bare] = [...options].find(([, name]) => name === option) ?? [];
  return (double ?? single)?.replace(/\\(.)/g, '$1') ?? bare;
}

function readLogin(properties: ClientProperties): Login {
  const jaas = properties.get('sasl.jaas.config') ?? '';
  const [username, password] = ['username', 'password'].map(
    (name) => properties.get(`sasl.${name}`) ?? jaasOption(jaas, name),
  );
  if (username !== undefined && password !== undefined) return { username, password };
  return properties.refuse(
    'sasl.jaas.config',
    'SASL needs a username and a password, either in this or as sasl.username and sasl.password.',
  );
}

function readSasl(properties: ClientProperties): ClusterAccess['sasl'] {
  const written = properties.get('sasl.mechanism', 'sasl.mechanisms')?.toUpperCase();
  const mechanism = MECHANISMS.find((each) => each === written);
  if (mechanism) return { mechanism, ...readLogin(properties) };
  const other =
    written === undefined ? 'GSSAPI, the default,' : OTHER_MECHANISMS.find((each) => each === written);
  return properties.refuse(
    'sasl.mechanism',
    `${other ?? 'This mechanism'} is not supported. Use PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or a client certificate, or import a dump made with "kcat -J".`,
  );
}

function readTimeout(properties: ClientProperties): number {
  const written = Number(properties.get('request.timeout.ms', 'socket.timeout.ms'));
  return written > 0 ? Math.min(Math.max(written, SECOND), MINUTE) : 10 * SECOND;
}

export async function clusterAccess(properties: ClientProperties, brokers?: string): Promise<ClusterAccess> {
  const protocol = properties.get('security.protocol')?.toUpperCase();
  if (protocol !== undefined && !/^(?:SASL_)?(?:PLAINTEXT|SSL)$/.test(protocol))
    properties.refuse('security.protocol', 'This must be PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.');
  if (protocol === undefined && properties.get('sasl.jaas.config', 'sasl.password'))
    properties.refuse(
      'security.protocol',
      'The file has a login, so set this to SASL_SSL or SASL_PLAINTEXT.',
    );
  const isolation = properties.get('isolation.level')?.toLowerCase() ?? 'read_committed';
  if (!/^read_(?:un)?committed$/.test(isolation))
    properties.refuse('isolation.level', 'This must be read_committed or read_uncommitted.');
  return {
    brokers: readAddresses(brokers ?? properties.get('bootstrap.servers', 'metadata.broker.list')),
    clientId: properties.get('client.id') ?? 'tidemark',
    sasl: protocol?.startsWith('SASL') ? readSasl(properties) : undefined,
    tls: protocol?.endsWith('SSL') ? await tlsOptions(properties) : undefined,
    committedOnly: isolation === 'read_committed',
    timeout: readTimeout(properties),
  };
}

function readUrl(text: string): { url: URL; userInfo?: string } {
  try {
    const url = new URL(text);
    // A password with a bare "/", "?" or "#" would otherwise pass for a host and a path.
    if (/^https?:$/.test(url.protocol) && !`${url.pathname}${url.search}${url.hash}`.includes('@')) {
      const userInfo = url.username && decodeURIComponent(`${url.username}:${url.password}`);
      return {
        url: new URL(url.origin + url.pathname.replace(/\/*$/, '/')),
        userInfo: userInfo || undefined,
      };
    }
  } catch {
    // The parser's error quotes the URL, password and all.
  }
  throw new BadInput({
    message:
      'The schema registry must be a URL such as https://registry.example.com:8081. Percent-encode any signs in its password.',
  });
}

export async function registryAccess(
  properties: ClientProperties,
  given?: string,
): Promise<RegistryAccess | undefined> {
  const urls = given ?? properties.get('schema.registry.url');
  if (urls === undefined) return undefined;
  const get = (name: string): string | undefined => properties.get(`schema.registry.${name}`, name);
  const inherited = get('basic.auth.credentials.source') === 'SASL_INHERIT' && readLogin(properties);
  const login = inherited ? `${inherited.username}:${inherited.password}` : get('basic.auth.user.info');
  const token = get('bearer.auth.token');
  if (token && /[^!-~]/.test(token)) properties.refuse('bearer.auth.token', 'This is not a token.');
  const servers = urls.split(/\s*,\s*(?=https?:)/).map((text) => {
    const { url, userInfo = login } = readUrl(text);
    const basic = userInfo && `Basic ${Buffer.from(userInfo).toString('base64')}`;
    return { url, authorization: basic ?? (token && `Bearer ${token}`) };
  });
  const [cluster, pool] = [get('bearer.auth.logical.cluster'), get('bearer.auth.identity.pool.id')];
  return {
    servers,
    headers: {
      ...(cluster && { 'target-sr-cluster': cluster }),
      ...(pool && { 'confluent-identity-pool-id': pool }),
    },
    tls: await tlsOptions(properties, 'schema.registry.'),
    timeout: readTimeout(properties),
  };
}
