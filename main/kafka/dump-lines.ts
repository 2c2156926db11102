import { count } from '../../shared/base/words';
import type { Message } from './batches';
import type { ClientProperties } from './client-properties';
import type { Decoded, Decoding } from './decoding';
import { Undecodable } from './registry';

/** Nothing in a binary key says that it is a number, so the properties must. */
const NUMBER_KEYS: Record<string, { size: number; read: (bytes: Buffer) => number | bigint }> = {
  Short: { size: 2, read: (bytes) => bytes.readInt16BE() },
  Integer: { size: 4, read: (bytes) => bytes.readInt32BE() },
  Long: { size: 8, read: (bytes) => bytes.readBigInt64BE() },
};

const hexOf = (bytes: Buffer): string => `0x${bytes.toString('hex')}`;

interface Faults {
  count: number;
  /** Where the first was, and why. */
  first: string;
}

/** Writes messages as `kcat -J` does, but without their headers, which may hold tokens. It keeps count of what it could not decode. */
export class DumpLines {
  readonly partitions = new Set<number>();
  #values = 0;
  readonly #faults: Record<'key' | 'value', Faults> = {
    key: { count: 0, first: '' },
    value: { count: 0, first: '' },
  };
  readonly #numberKey: (typeof NUMBER_KEYS)[string] | undefined;
  /** Whether every key that could not be decoded has the size of a number. */
  #mayBeNumbers = true;

  constructor(
    private readonly topic: string,
    private readonly decoding: Decoding,
    properties: ClientProperties,
  ) {
    const named = /\b(Short|Integer|Long)(?:Des|S)erializer$/.exec(
      properties.get('key.deserializer', 'key.serializer') ?? '',
    );
    this.#numberKey = named ? NUMBER_KEYS[named[1]!] : undefined;
  }

  async line(message: Message): Promise<string> {
    const { partition, offset, timestamp, isAppendTime, arrived } = message;
    const key = await this.#key(message);
    const payload = message.value && (await this.#decode(message, 'value'));
    const isFaulty = payload instanceof Undecodable;
    if (payload !== null) this.#values++;
    this.partitions.add(partition);
    return JSON.stringify({
      topic: this.topic,
      partition,
      offset,
      tstype: timestamp < 0 ? 'unknown' : isAppendTime ? 'logappend' : 'create',
      ts: timestamp,
      arrived,
      key,
      payload: isFaulty ? null : payload,
      payload_error: isFaulty ? payload.message : undefined,
      types: this.decoding.takeNumberTypes(),
    });
  }

  /** Why the dump is of no use, if no value in it could be decoded. */
  get failure(): string | undefined {
    const { count: faulty, first } = this.#faults.value;
    return faulty > 0 && faulty === this.#values ? `No value could be decoded. ${first}` : undefined;
  }

  get notes(): string[] {
    const { key, value } = this.#faults;
    return [
      value.count > 0 &&
        !this.failure &&
        `${count(value.count, 'value')} could not be decoded. ${value.first}`,
      key.count > 0 &&
        `${count(key.count, 'key')} could not be decoded, and ${key.count > 1 ? 'are' : 'is'} kept in hexadecimal. ${key.first}${this.#numberKey || !this.#mayBeNumbers ? '' : ' For keys that are numbers, set key.deserializer in the properties file.'}`,
    ].filter((note) => note !== false);
  }

  async #key(message: Message): Promise<Decoded | null> {
    const { key } = message;
    if (key === null) return null;
    if (key.length === this.#numberKey?.size) return String(this.#numberKey.read(key));
    const decoded = await this.#decode(message, 'key');
    if (!(decoded instanceof Undecodable)) return decoded;
    this.#mayBeNumbers &&= Object.values(NUMBER_KEYS).some(({ size }) => size === key.length);
    return hexOf(key);
  }

  async #decode(message: Message, part: 'key' | 'value'): Promise<Decoded | Undecodable> {
    try {
      return await this.decoding.decode(message, part);
    } catch (error) {
      if (!(error instanceof Undecodable)) throw error;
      const faults = this.#faults[part];
      if (faults.count++ === 0)
        faults.first = `The first is at offset ${message.offset} of partition ${message.partition}. ${error.message}`;
      return error;
    }
  }
}
