import type { Value } from '../../../base/values';
import { checkLength } from '../failure';
import { STRING } from '../types';
import { fromHex, toHex } from './bytes';
import { strict, type Definition } from './define';

/** Java reads only the protocols that it can open, and unlike a browser it tidies nothing. */
const URL = /^(https?|ftp|file|mailto):(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#([^]*))?$/i;
const HOST = /^(\[[^\]]*\]|[^:]*)(?::\d*)?$/;

function partOfUrl(url: string, part: string, key?: string): Value {
  const [, protocol, authority, path, query, fragment] = URL.exec(url.trim()) ?? [];
  const sign = authority?.lastIndexOf('@') ?? -1;
  const host = HOST.exec(authority?.slice(sign + 1) ?? '')?.[1];
  if (protocol === undefined || host === undefined) return null;
  if (key !== undefined) {
    const pair = part === 'QUERY' ? query?.split('&').find((each) => each.startsWith(`${key}=`)) : undefined;
    return pair?.slice(key.length + 1) ?? null;
  }
  const parts: Record<string, string | undefined> = {
    PROTOCOL: protocol.toLowerCase(),
    AUTHORITY: authority,
    USERINFO: sign < 0 ? undefined : authority!.slice(0, sign),
    HOST: host,
    PATH: path,
    QUERY: query,
    FILE: query === undefined ? path : `${path}?${query}`,
    REF: fragment,
  };
  return (Object.hasOwn(parts, part) ? parts[part] : undefined) ?? null;
}

function encode(text: string): string {
  const escaped = (run: string): string => toHex(run).replace(/../g, '%$&');
  const encoded = text.replace(/[^\w .*-]+/g, escaped).replaceAll(' ', '+');
  checkLength(encoded.length);
  return encoded;
}

function decode(text: string): Value {
  if (/%(?![\da-f]{2})/i.test(text)) return null;
  return text.replaceAll('+', ' ').replace(/(?:%..)+/g, (run) => fromHex(run.replaceAll('%', '')));
}

export const URLS: readonly Definition[] = [
  strict(
    'PARSE_URL(url, part, key?)',
    "Its 'HOST', 'PATH', 'QUERY', 'REF', 'PROTOCOL', 'AUTHORITY', 'FILE' or 'USERINFO'. With 'QUERY' and a key, that parameter. NULL if it is no URL with a protocol.",
    'text text text?',
    STRING,
    partOfUrl,
  ),
  strict('URL_ENCODE(text)', 'As a form would send it.', 'text', STRING, encode),
  strict('URL_DECODE(text)', 'The way back, or NULL.', 'text', STRING, decode),
];
