// What the command line and the app ask of a Kafka cluster, and what they are told.

import { readDuration } from '../base/duration';
import { BadInput } from '../base/problem';
import { count, quote } from '../base/words';
import { parseInstant } from '../base/zone';
import { fromNumber, SMALLEST_EPOCH, unitOfMagnitude } from '../input/time/units';

export interface KafkaAccess {
  /** `host:port`, with commas between several. By default those of `config`. */
  brokers?: string;
  /** The path of a client properties file. */
  config?: string;
  /** The URL of a schema registry. By default that of `config`. */
  registry?: string;
}

export interface TopicSummary {
  name: string;
  partitions: number;
}

export type CaptureRange =
  | { kind: 'last'; messages: number }
  /** With neither bound, the whole topic. */
  | { kind: 'between'; from?: number; to?: number }
  | { kind: 'live'; duration: number };

export interface CaptureRequest extends KafkaAccess {
  topic: string;
  range: CaptureRange;
  out: string;
  /** Whether the user has agreed to replace `out`. */
  replace: boolean;
}

export interface Captured {
  /** Not the one asked for if the capture fell short of replacing that. */
  file: string;
  messages: number;
  partitions: number;
  /** Whether the user ended it early. */
  stopped: boolean;
  /** What else ended it early, or made it useless. */
  failure?: string;
  /** Whether no value in it could be decoded. */
  undecodable: boolean;
  notes: string[];
}

export const NOTHING_SAVED = 'Stopped before any message was read, so nothing was written.';

export const DEFAULT_LAST = 10_000;

/** A range as a user types it. */
export type TypedRange = Partial<Record<'last' | 'from' | 'to' | 'live', string>>;

function refuse(message: string): never {
  throw new BadInput({ message });
}

function readLength(text: string): number | undefined {
  const length = /\d\s*$/.test(text) ? undefined : readDuration(text);
  if (typeof length === 'object') refuse(`${quote(text)} ${length.fault}`);
  return length;
}

function readTime(text: string, now: number): number {
  const epoch = /^\d+$/.test(text) ? Number(text) : undefined;
  if (epoch !== undefined && (epoch === 0 || epoch >= SMALLEST_EPOCH))
    return fromNumber(epoch, unitOfMagnitude(epoch));
  const instant = epoch === undefined && !/^-\d+$/.test(text) ? parseInstant(text) : undefined;
  if (instant !== undefined) return instant;
  const ago = text === 'now' ? 0 : readLength(text.replace(/^-|\s*ago$/g, ''));
  if (ago !== undefined) return now - ago;
  return refuse(`${quote(text)} is not a time such as "2026-03-14T12:00:00Z" or "2h ago".`);
}

export function readRange({ last, from, to, live }: TypedRange, now: number): CaptureRange {
  if (live !== undefined) {
    const duration = readLength(live) ?? 0;
    if (duration <= 0) refuse(`${quote(live)} is not a length of time such as "30s" or "5m".`);
    return { kind: 'live', duration };
  }
  if (from !== undefined || to !== undefined) {
    const [start, end] = [from, to].map((text) => (text === undefined ? text : readTime(text.trim(), now)));
    if ((start ?? -Infinity) >= (end ?? Infinity)) refuse('The range must start before it ends.');
    return { kind: 'between', from: start, to: end };
  }
  if (last === undefined) return { kind: 'last', messages: DEFAULT_LAST };
  if (!/^[1-9](?:\d*|\d{0,2}(?:[,_]\d{3})+)$/.test(last.trim()))
    refuse(`${quote(last)} is not a number of messages such as 10000.`);
  return { kind: 'last', messages: Number(last.replace(/\D/g, '')) };
}

export function describeCaptured({ messages, partitions, stopped }: Captured, file: string): string {
  const what = `${count(messages, 'message')} of ${count(partitions, 'partition')}`;
  return `${stopped ? 'Stopped early, and saved' : 'Saved'} ${what} to ${file}.`;
}
