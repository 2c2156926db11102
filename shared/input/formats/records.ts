import { isRow, readField, type Row } from '../../base/values';
import { quote } from '../../base/words';
import { AS_WRITTEN } from '../file-settings';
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
import { addMessage, type Message } from './kafka/messages';
import { parseJson } from './json-text';
import { keepsEnvelope } from './outer';
import type { TableBuilder } from './table-builder';
import { rowsHeldBy } from './wrapped';

/** Takes the objects of a file in any format, and finds the rows: in a field that the source names, in Kafka messages, or the objects themselves. */
export class Records {
  /** The first object with a value decides. */
  private isDump: boolean | undefined;
  private readonly undecided: [record: Row, message: Message][] = [];
  private readonly log: LogOrder;

  constructor(
    private readonly builder: TableBuilder,
    private readonly settings: SourceSettings,
  ) {
    this.log = new LogOrder(builder);
  }

  add(record: Row, line: number): void {
    const { builder } = this;
    const { rowsIn } = this.settings;
    if (rowsIn === AS_WRITTEN) return builder.addRecord(record, line);
    if (rowsIn === undefined) return this.addItem(record, line);
    if (this.isDump || partsAmong(Object.keys(record))?.value === rowsIn) {
      this.isDump = true;
      return this.addItem(record, line);
    }
    const written = readField(record, rowsIn) ?? null;
    const inner = typeof written === 'string' ? parseJson(written) : written;
    const rows = rowsHeldBy(inner) ?? (isRow(inner) ? [inner] : undefined);
    if (!rows)
      return builder.reject(
        line,
        `This has no rows in a field ${quote(rowsIn)}, where the source looks for them.`,
      );
    for (const row of rows) this.addItem(row, line);
  }

  /** For an object that is a row or a message, and holds no list of them. */
  addItem(record: Row, line: number): void {
    const { builder } = this;
    if (isKcatMessage(record) && !('timestamp' in record)) {
      builder.format = builder.facts.partitions ? 'Kafka capture' : 'kcat -J';
      return addMessage(builder, kcatMessage(record, line));
    }
    const partitions = capturedPartitions(record);
    if (partitions !== undefined)
      builder.facts.partitions = Math.max(partitions, builder.facts.partitions ?? 0);
    else if (this.isDump === false) builder.addRecord(record, line);
    else this.addUnknown(record, exportedMessage(record, line), line);
  }

  end(): void {
    if (this.isDump === undefined) this.decide(false);
    this.log.end();
    if (this.isDump && !this.builder.format.startsWith('kcat'))
      this.builder.format = `Kafka messages in ${this.builder.format}`;
  }

  private addUnknown(record: Row, message: Message | undefined, line: number): void {
    if (this.isDump === undefined) {
      if (message?.value === null) return void this.undecided.push([record, message]);
      this.decide(holdsRow(message) && !keepsEnvelope(record, this.builder, this.settings));
    }
    if (!this.isDump) this.builder.addRecord(record, line);
    else if (message) this.log.add(message);
    else this.builder.reject(line, 'This has no partition and offset, unlike the Kafka messages before it.');
  }

  private decide(isDump: boolean): void {
    this.isDump = isDump;
    for (const [record, message] of this.undecided.splice(0)) {
      if (isDump) this.log.add(message);
      else this.builder.addRecord(record, message.line);
    }
  }
}
