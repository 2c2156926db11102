import { isRow, readField, type Row } from '../../base/values';
import { quote } from '../../base/words';
import { AS_WRITTEN } from '../file-settings';
import { addNumberTypes, capturedNumberTypes } from '../number-types';
import type { SourceSettings } from '../source-settings';
import {
  capturedPartitions,
  exportedMessage,
  holdsRow,
  isKcatMessage,
  kcatMessage,
  partsAmong,
} from './kafka/envelopes';
import { LogOrder } from './kafka/log-order';
import { addMessage, parsed, type Message } from './kafka/messages';
import { keepsEnvelope } from './outer';
import type { TableBuilder } from './table-builder';
import { rowsHeldBy } from './wrapped';

/** After this many objects that look like messages but hold no row, they are rows themselves. */
const JUDGED = 10_000;

/** Takes the objects of a file in any format, and finds the rows: in a field that the source names, in Kafka messages, or the objects themselves. */
export class Records {
  /** The field that the rows were found in, if any. */
  holder: string | undefined;
  /** Set if the latest object was a row or one of kcat's messages, and the next of its like will be no different. */
  latest: 'row' | 'kcat' | undefined;
  /** Whether the objects are messages that some tool exported. The first that holds a row decides. */
  private isExport: boolean | undefined;
  private readonly undecided: [record: Row, message: Message][] = [];
  private readonly log: LogOrder;

  constructor(
    private readonly builder: TableBuilder,
    private readonly settings: SourceSettings,
  ) {
    this.log = new LogOrder(builder);
  }

  /** Whether the objects so far are Kafka messages. */
  get areMessages(): boolean {
    return this.isExport === true || this.builder.facts.kafkaClock !== undefined;
  }

  add(record: Row, line: number): void {
    const { builder } = this;
    const { rowsIn } = this.settings;
    if (rowsIn === AS_WRITTEN) {
      this.latest = 'row';
      return builder.addRecord(record, line);
    }
    if (rowsIn === undefined) return void (this.latest = this.addItem(record, line));
    if (capturedPartitions(record)) return void this.addItem(record, line);
    // A tombstone may have no field for its value.
    const parts = partsAmong(Object.keys(record));
    if (parts && (parts.value ?? rowsIn) === rowsIn) return void this.addItem(record, line);
    const inner = parsed(readField(record, (this.holder = rowsIn)) ?? null);
    const rows = rowsHeldBy(inner) ?? (isRow(inner) ? [inner] : undefined);
    if (!rows)
      return builder.reject(
        line,
        `This has no rows in a field ${quote(rowsIn)}, where the source looks for them.`,
      );
    for (const row of rows) this.addItem(row, line);
  }

  /** For an object that is a row or a message, and holds no list of them. */
  addItem(record: Row, line: number): Records['latest'] {
    const { builder } = this;
    if (isKcatMessage(record) && !('timestamp' in record)) {
      builder.format = builder.facts.partitions ? 'Kafka capture' : 'kcat -J';
      this.holder = 'payload';
      if (record.types) addNumberTypes(builder.numberTypes, capturedNumberTypes(record.types));
      addMessage(builder, kcatMessage(record, line));
      return 'kcat';
    }
    const partitions = capturedPartitions(record);
    if (partitions !== undefined)
      builder.facts.partitions = Math.max(partitions, builder.facts.partitions ?? 0);
    else if (this.isExport === false) builder.addRecord(record, line);
    else this.addUnknown(record, exportedMessage(record, line), line);
    return this.isExport === false ? 'row' : undefined;
  }

  end(): void {
    if (this.isExport === undefined) this.decide(false);
    this.log.end();
  }

  private addUnknown(record: Row, message: Message | undefined, line: number): void {
    const { builder } = this;
    if (this.isExport === undefined) {
      const isHolder = holdsRow(message);
      if (message && !isHolder && this.undecided.length < JUDGED)
        return void this.undecided.push([record, message]);
      this.decide(isHolder && !keepsEnvelope(record, builder, this.settings));
      if (this.isExport) {
        this.holder = partsAmong(Object.keys(record))!.value;
        builder.format = `Kafka messages in ${builder.format}`;
      }
    }
    if (!this.isExport) builder.addRecord(record, line);
    else if (message) this.log.add(message);
    else builder.reject(line, 'This has no partition and offset, unlike the Kafka messages before it.');
  }

  private decide(isExport: boolean): void {
    this.isExport = isExport;
    const [, first] =
      this.undecided.find(([, { value }]) => typeof value === 'string' || Array.isArray(value)) ?? [];
    if (first && 'offset' in first.kafka && first.kafka.timestamp && !isExport) {
      const message = `These look like Kafka messages, but a value such as ${quote(first.value)} is no JSON object. So each envelope is read as a row, and its timestamp is Kafka's.`;
      this.builder.note('envelopes-as-rows', 'notice', message);
    }
    for (const [record, message] of this.undecided.splice(0)) {
      if (isExport) this.log.add(message);
      else this.builder.addRecord(record, message.line);
    }
  }
}
