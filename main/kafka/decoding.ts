import { isUtf8 } from 'node:buffer';
import { isRow, type Row, type Value } from '../../shared/base/values';
import { shorten } from '../../shared/base/words';
import type { NumberTypes } from '../../shared/input/number-types';
import { avroDecoder } from '../input/avro-values';
import { fromBytes, fromUuid } from '../input/typed-values';
import { BINARY } from '../../shared/input/formats/kafka/messages';
import type { Message } from './batches';
import { Undecodable, type Registry, type Schema } from './registry';

/** Takes what follows a schema's id. */
type Decoder = ((bytes: Buffer) => Value) & { numberTypes?: NumberTypes };
type Part = 'key' | 'value';

/** A key or a value as a dump holds it: text, or a decoded record. */
export type Decoded = string | Row;

/** The first byte of Confluent's framing: a 4-byte id follows, or in a header, a GUID. */
const [BY_ID, BY_GUID] = [0, 1];

/** Undefined for bytes that are not text. */
function textOf(bytes: Buffer): string | undefined {
  const text = isUtf8(bytes) ? bytes.toString() : undefined;
  return text === undefined || BINARY.test(text) ? undefined : text;
}

function frameOf(message: Message, part: Part): { id: number | string; body: Buffer } | undefined {
  const bytes = message[part]!;
  const header = message.headers.findLast(([name]) => name?.toString() === `__${part}_schema_id`)?.[1];
  const framed = header ? Buffer.concat([header, bytes]) : bytes;
  if (framed[0] === BY_ID && framed.length >= 5 && framed.readInt32BE(1) > 0)
    return { id: framed.readInt32BE(1), body: framed.subarray(5) };
  if (framed[0] !== BY_GUID || !header || header.length < 17) return undefined;
  return { id: fromUuid(framed.subarray(1, 17)), body: framed.subarray(17) };
}

function jsonText(bytes: Buffer): string {
  const text = textOf(bytes) ?? '';
  JSON.parse(text);
  return text;
}

/** JSON needs no schema to be read, and an object is not mistaken for Avro or Protobuf. */
function jsonObjectText(bytes: Buffer): string {
  if (bytes.toString('latin1', 0, 1) !== '{') throw new Error('it is not a JSON object');
  return jsonText(bytes);
}

async function decoderOf({ type, text, references }: Schema, part: Part): Promise<Decoder> {
  if (type === 'PROTOBUF') return (await import('./protobuf')).protobufDecoder(text, references);
  // A key that is a JSON string is that string, as it would be in Avro.
  if (type === 'JSON')
    return (bytes) => (part === 'key' && bytes[0] === 0x22 ? JSON.parse(jsonText(bytes)) : jsonText(bytes));
  if (type !== 'AVRO') throw new Error(`it is of the type ${type}`);
  const schema: unknown = JSON.parse(text);
  // Confluent's serializer writes a value that is only bytes with no length before it.
  if (schema === 'bytes') return fromBytes;
  const decode = avroDecoder(
    schema,
    references.map((reference): unknown => JSON.parse(reference.text)),
  );
  const whole = (bytes: Buffer): Value => {
    const { value, end } = decode(bytes, 0);
    if (end !== bytes.length) throw new Error('bytes are left over');
    return value;
  };
  return Object.assign(whole, { numberTypes: decode.numberTypes });
}

/** A library may quote all of a schema. */
const causeOf = (error: unknown): string => shorten((error as Error).message.replace(/\.$/, ''), 100);

/** Decodes the keys and values of one topic. */
export class Decoding {
  readonly #decoders = new Map<string, Promise<Decoder>>();
  readonly #used = new Set<Decoder>();
  readonly #untold = new Map<string, string>();

  constructor(
    private readonly topic: string,
    private readonly registry: Registry | undefined,
  ) {}

  /** Throws `Undecodable` for a fault of the message's, and `Failure` for one of the registry's. */
  async decode(message: Message, part: Part): Promise<Decoded> {
    const frame = frameOf(message, part);
    if (!frame) {
      const text = textOf(message[part]!);
      if (text !== undefined) return text;
      throw new Undecodable("It is neither UTF-8 text nor in a Confluent schema registry's framing.");
    }
    const { id, body } = frame;
    const decode = await this.#decoder(id, part);
    try {
      const value = decode(body);
      if (!this.#used.has(decode)) this.#noteTypes(decode, part);
      return typeof value === 'string' || isRow(value) ? value : JSON.stringify(value);
    } catch (error) {
      throw new Undecodable(
        this.registry
          ? `It does not fit schema ${id}: ${causeOf(error)}.`
          : 'It needs a schema registry. Give its URL, which on the command line is --registry.',
      );
    }
  }

  /** What the whole numbers stand for in the schemas that were first used since the last call, by their paths in a row. */
  takeNumberTypes(): Record<string, string> | undefined {
    if (this.#untold.size === 0) return undefined;
    const types = Object.fromEntries(this.#untold);
    this.#untold.clear();
    return types;
  }

  #noteTypes(decode: Decoder, part: Part): void {
    this.#used.add(decode);
    for (const [path, type] of decode.numberTypes ?? [])
      if (path !== '') this.#untold.set(part === 'key' ? `kafka.key.${path}` : path, type);
  }

  #decoder(id: number | string, part: Part): Promise<Decoder> {
    const name = `${part} ${id}`;
    if (!this.#decoders.has(name)) this.#decoders.set(name, this.#load(id, part));
    return this.#decoders.get(name)!;
  }

  async #load(id: number | string, part: Part): Promise<Decoder> {
    if (!this.registry) return jsonObjectText;
    const schema = await this.registry.schema(id, `${this.topic}-${part}`);
    return decoderOf(schema, part).catch((error: unknown) => {
      throw new Undecodable(`Schema ${id} cannot be read: ${causeOf(error)}.`);
    });
  }
}
