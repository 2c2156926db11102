// Words for what goes wrong on the wire. They follow from errors' codes, since their texts may hold a secret.

import { formatDuration } from '../../shared/base/duration';
import { BadInput } from '../../shared/base/problem';
import type { ClusterAccess } from './access';

/** A server's failure. One that is `passing` may be gone at the next try. */
export class Failure extends BadInput {
  constructor(
    message: string,
    readonly passing = false,
  ) {
    super({ message });
  }
}

/** The code of the error that ends a connection whose server has gone quiet. */
export const SILENT = 'ETIMEDOUT';

export const errorWith = (code: string): Error => Object.assign(new Error(code), { code });

/** The codes of an error and of all that lie behind it, with Kafka's by their names. */
export function codesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  const { code, apiId, errors = [] } = error as { code?: unknown; apiId?: string; errors?: unknown[] };
  const own = apiId ?? (error.message.includes('timed out') ? SILENT : code);
  return [...(typeof own === 'string' ? [own] : []), ...[error.cause, ...errors].flatMap(codesOf)];
}

const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)|CERT_UNTRUSTED|CERT_SIGNATURE/;

/** What any server did, to follow its name. `prefix` stands before its `ssl.` settings. */
export function networkFailure(
  server: string,
  codes: string[],
  timeout: number,
  prefix = '',
): Failure | undefined {
  const has = (pattern: RegExp): boolean => codes.some((code) => pattern.test(code));
  const ssl = `${prefix}ssl`;
  const causes: [RegExp, string, passing?: boolean][] = [
    [/ECONNREFUSED/, 'refused the connection. Is it running, and is that its port?', true],
    [/ENOTFOUND|EAI_/, 'has a name that this machine cannot look up.', true],
    [/E(?:HOST|NET)(?:UNREACH|DOWN)|EADDRNOTAVAIL/, 'cannot be reached from this network.', true],
    [/ETIMEDOUT/, `did not answer within ${formatDuration(timeout)}.`, true],
    [
      UNTRUSTED,
      `has a certificate that is not trusted. Name its authority in ${ssl}.truststore.location or ${ssl}.ca.location.`,
    ],
    [
      /ALTNAME/,
      `has a certificate for another name. Use that name, or set ${ssl}.endpoint.identification.algorithm to nothing.`,
    ],
    [/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, 'has a certificate that is not valid today.'],
    [
      /ALERT_.*(?:CERTIFICATE|UNKNOWN_CA)/,
      `wants a client certificate that it trusts. Name one in ${ssl}.keystore.location, or in ${ssl}.certificate.location and ${ssl}.key.location.`,
    ],
    [/ERR_SSL_|EPROTO/, 'did not agree on TLS. Is that its port for TLS?'],
  ];
  const [, cause, passing] = causes.find(([pattern]) => has(pattern)) ?? [];
  return cause === undefined ? undefined : new Failure(`${server} ${cause}`, passing);
}

/** `known` is whether this broker has answered before, which clears the settings of blame. */
export function brokerFailure(
  broker: string,
  error: unknown,
  access: ClusterAccess,
  known: boolean,
): Failure {
  const codes = codesOf(error);
  const { sasl, tls, timeout } = access;
  const network = networkFailure(broker, codes, timeout);
  if (network) return network;
  if (codes.includes('SASL_AUTHENTICATION_FAILED'))
    return new Failure(`${broker} refused the username or the password for ${sasl?.mechanism}.`);
  if (codes.includes('UNSUPPORTED_SASL_MECHANISM'))
    return new Failure(`${broker} does not offer ${sasl?.mechanism}. Check sasl.mechanism.`);
  if (codes.includes('ILLEGAL_SASL_STATE') && !known)
    return new Failure(`${broker} takes no SASL login on this port. Check security.protocol.`);
  if (codes.includes('TOPIC_AUTHORIZATION_FAILED'))
    return new Failure(
      `${broker} does not let this user read the topic. That takes the Read permission on it.`,
    );
  const reported = codes.find((code) => /^[A-Z]+(?:_[A-Z]+)+$/.test(code) && !/^(?:PLT|ERR)_/.test(code));
  if (reported) return new Failure(`${broker} reports ${reported}.`, true);
  if (!codes.some((code) => /^PLT_KFK_(?:NETWORK|AUTHENTICATION)|^ECONN|^EPIPE/.test(code)))
    return new Failure(`${broker} gave an answer that cannot be read.`, true);
  if (known) return new Failure(`${broker} closed the connection.`, true);
  const protocol = `${sasl ? 'SASL_' : ''}${tls ? 'SSL' : 'PLAINTEXT'}`;
  return new Failure(
    `${broker} closed the connection. It may not be Kafka, or may want other than ${protocol}: TLS and SASL are set by security.protocol in a client properties file.`,
    true,
  );
}
