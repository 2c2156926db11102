import { isRow, readField, type FieldReader, type Row, type Value } from '../../base/values';
import type { Work } from '../../base/work';
import { outOfUnion } from '../declared/unions';
import { Kind, type FileFacts, type Table } from '../events';
import { addNumberTypes, numberTypesUnder } from '../number-types';
import type { SourceSettings } from '../source-settings';
import { inSteps } from '../steps';
import { inlineTable } from '../table/inline-table';
import { otherTopics } from '../topics';
import { UNPACKERS } from './formats';
import { Messages } from './messages';
import { VALUE_METADATA } from './metadata';

const isEnvelope = (field: string): boolean => field.startsWith('kafka.');
const OF_VALUE = 'kafka.value.';

/** The rows that a changelog's messages hold, in their order: two for an update. */
export class Images implements Table {
  readonly tombstones = [];
  file?: FileFacts;
  readonly messages: Messages;
  fields: readonly string[] = [];
  /** The rest are by row. */
  readonly messageOf: number[] = [];
  readonly kinds: Kind[] = [];
  private readonly rows: (string | Row)[] = [];
  /** The messages that cannot be read. They give one row each, so that they are counted and named as rows are. */
  readonly faults = new Map<number, string>();
  /** How many messages are left out for their topic. */
  ofOtherTopics = 0;
  /** By message, how many that hold no row count with it. */
  private readonly empties = new Map<number, number>();
  /** By Kafka's partition, its last message that holds a row or, below 0, how many came before any did. */
  private readonly lastIn = new Map<Value, number>();
  private readonly prefixes = new Set<string>();
  private assembled = inlineTable([]);

  private constructor(
    raw: Table,
    private readonly source: SourceSettings,
  ) {
    this.file = raw.file;
    this.messages = new Messages(raw);
  }

  static *of(raw: Table, source: SourceSettings): Work<Images> {
    const images = new Images(raw, source);
    const { messages, rows, prefixes } = images;
    const unpack = UNPACKERS[source.changelog!](messages, source);
    const logOf = messages.reader('kafka.partition');
    const others = otherTopics(messages, source);
    images.ofOtherTopics = others.reduce((sum, mark) => sum + mark, 0);
    yield* inSteps('Reading changes', messages.length, (from, to) => {
      for (let message = from; message < to; message++) {
        if (others[message]) continue;
        // Elsewhere, a tombstone follows a delete only so that Kafka can compact the key away.
        const held = source.changelog !== 'upsert' && messages.isTombstone(message) ? [] : unpack(message);
        if (typeof held !== 'string') for (const [kind, row] of held) images.add(message, kind, row);
        else images.faults.set(images.add(message, Kind.Insert, {}), held);
        if (typeof held !== 'string') images.countIn(logOf?.(message) ?? null, message, held.length === 0);
      }
    });
    images.assembled = inlineTable(rows.filter(isRow));
    const under = (prefix: string): string[] =>
      raw.fields.flatMap((field) => (field.startsWith(prefix) ? field.slice(prefix.length) : []));
    // A tombstone's key adds no field to the table.
    const assembled = source.changelog === 'upsert' ? [] : images.assembled.fields;
    const fields = [...new Set([...[...prefixes].flatMap(under), ...assembled])];
    images.fields = images.ofOtherTopics > 0 ? fields.filter((field) => images.has(field)) : fields;
    if (raw.file) {
      const { numberTypes: all } = raw.file;
      const own = [...prefixes].flatMap((prefix) => numberTypesUnder(all, prefix));
      const ofKeys = [...all].filter(([path]) => isEnvelope(path));
      images.file = { ...raw.file, numberTypes: addNumberTypes(new Map(ofKeys), own) };
    }
    return images;
  }

  get length(): number {
    return this.rows.length;
  }

  /** How many messages a row's own stands for: one that holds no row counts with its neighbour in the partition. */
  messagesWith(row: number): number {
    return 1 + (this.empties.get(this.messageOf[row]!) ?? 0);
  }

  isRetraction(row: number): boolean {
    return this.kinds[row] === Kind.Before || this.kinds[row] === Kind.Delete;
  }

  /** A declared table reads a retraction as it does any row, unless it is a tombstone. */
  isPartial(row: number): boolean {
    return this.isRetraction(row) && (!this.source.columns || this.source.changelog === 'upsert');
  }

  /** The source's times and partition may be fields of the message around the row. */
  reader(field: string): FieldReader | undefined {
    const { changelog, columns, eventTime, arrivalTime, partition } = this.source;
    if (field.startsWith(OF_VALUE)) {
      const [own, toTime] = VALUE_METADATA[changelog!][field.slice(OF_VALUE.length)] ?? [];
      const read = own === undefined ? undefined : this.ofMetadata(own);
      return read && toTime ? (row) => toTime(read(row)) : read;
    }
    if (isEnvelope(field)) return this.ofMessage(field);
    const isNamed = [columns ? undefined : eventTime, arrivalTime, partition].includes(field);
    return this.ofImage(field) ?? (isNamed ? this.ofMessage(field) : undefined);
  }

  row(index: number): Row {
    const own = this.rows[index]!;
    if (isRow(own)) return own;
    const whole = this.messages.row(this.messageOf[index]!);
    return own === '' ? whole : (readField(whole, own.slice(0, -1)) as Row);
  }

  place(index: number): string {
    return this.messages.place(this.messageOf[index]!);
  }

  private countIn(partition: Value, message: number, isEmpty: boolean): void {
    const { empties, lastIn } = this;
    const last = lastIn.get(partition);
    if (!isEmpty) {
      if (last !== undefined && last < 0) empties.set(message, -last);
      lastIn.set(partition, message);
    } else if (last === undefined || last < 0) lastIn.set(partition, (last ?? 0) - 1);
    else empties.set(last, (empties.get(last) ?? 0) + 1);
  }

  private has(field: string): boolean {
    const read = this.reader(field);
    return read !== undefined && this.kinds.some((_, row) => read(row) !== null);
  }

  private add(message: number, kind: Kind, row: string | Row): number {
    if (!isRow(row)) this.prefixes.add(row);
    this.messageOf.push(message);
    this.kinds.push(kind);
    return this.rows.push(row) - 1;
  }

  private ofImage(field: string): FieldReader | undefined {
    const { rows, messageOf, messages } = this;
    const readers = new Map(Array.from(this.prefixes, (prefix) => [prefix, messages.reader(prefix + field)]));
    const isAssembled = this.source.changelog !== 'upsert' && this.assembled.reader(field);
    if (!isAssembled && ![...readers.values()].some(Boolean)) return undefined;
    return (row) => {
      const own = rows[row]!;
      return (typeof own === 'string' ? readers.get(own)?.(messageOf[row]!) : readField(own, field)) ?? null;
    };
  }

  private ofMetadata(field: string): FieldReader | undefined {
    const read = this.ofMessage(field);
    return read && ((row) => outOfUnion(read(row)));
  }

  private ofMessage(field: string): FieldReader | undefined {
    const { messages, messageOf } = this;
    const bare = messages.reader(field);
    const wrapped = this.source.changelog === 'debezium' ? messages.reader(`payload.${field}`) : undefined;
    return (bare ?? wrapped) && ((row) => bare?.(messageOf[row]!) ?? wrapped?.(messageOf[row]!) ?? null);
  }
}
