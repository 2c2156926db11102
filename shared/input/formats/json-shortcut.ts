import { NUMBER, OBJECT, type Column } from '../table/column';
import { CR, LF, SPACE, type ByteStream } from './byte-stream';
import { Field, fieldFor } from './json-field';
import { JsonScanner } from './json-scanner';
import { COMMA, OPEN } from './json-text';
import { UNSURE } from './json-values';
import { BROKER_TIME, KCAT_FIELDS } from './kafka/envelopes';
import { Literal } from './literal';
import type { Records } from './records';
import type { TableBuilder } from './table-builder';

/** After this many lines in a row that it gave up on, it tries only one in so many. */
const PATIENCE = 64;
const LOG_APPEND = Literal.of(BROKER_TIME);

/** One way to read a line: as a row, or as a message. */
interface Reading {
  root: Field;
  /** Whether `Records` would do no more with the object just scanned than set its cells. */
  isPlain(): boolean;
  /** The column that holds an envelope. */
  around?: Column;
}

/** Puts the lines that are like the one before them straight into columns, just as `Records` would. */
export class JsonShortcut {
  private readonly scanner: JsonScanner;
  private readonly readings: { row?: Reading; kcat?: Reading } = {};
  private misses = 0;

  constructor(
    private readonly stream: ByteStream,
    private readonly records: Records,
    private readonly builder: TableBuilder,
  ) {
    this.scanner = new JsonScanner(stream);
  }

  /** Takes the lines from `stream.at` that it is sure of. */
  take(): void {
    const { stream, builder, scanner } = this;
    const { latest } = this.records;
    if (!latest || (++this.misses > PATIENCE && this.misses % PATIENCE !== 0)) return;
    const reading = (this.readings[latest] ??= latest === 'row' ? this.asRow() : this.asMessage());
    const { bytes } = stream;
    while (reading && stream.at < stream.lastFeed) {
      let at = stream.at;
      while (bytes[at] === SPACE) at++;
      if (bytes[at] !== OPEN || (at = scanner.read(reading.root, at)) === UNSURE) return;
      if (bytes[at] === COMMA) at++;
      while (bytes[at] === SPACE) at++;
      if ((bytes[at] !== LF && bytes[at] !== CR) || !reading.isPlain()) return;
      const row = builder.addRow(stream.line);
      scanner.write(row);
      reading.around?.put(row, OBJECT, 0);
      builder.columns.filled += scanner.cells + (reading.around ? 1 : 0);
      stream.passLine(at);
      this.misses = 0;
    }
  }

  private asRow(): Reading {
    const { root: row } = this.builder.columns;
    const ofKcat: Field[] = [];
    const root = new Field(row, (name) => {
      const field = name === 'capture' ? undefined : fieldFor(row, name);
      if (field && KCAT_FIELDS.includes(name)) ofKcat.push(field);
      return field;
    });
    return { root, isPlain: () => ofKcat.length < KCAT_FIELDS.length || !this.hasAll(ofKcat) };
  }

  /** Undefined until a message has given a row. */
  private asMessage(): Reading | undefined {
    const { columns, facts } = this.builder;
    const around = columns.root.children.get('kafka');
    const parts = ['timestamp', 'partition', 'offset', 'key', 'topic'].map(
      (name) => around && fieldFor(around, name),
    );
    const [ts, partition, offset, key, topic] = parts;
    if (!ts || !partition || !offset || !key || !topic) return undefined;
    const inValue = (name: string): Field | undefined =>
      name === 'kafka' ? undefined : fieldFor(columns.root, name);
    const [payload, tstype] = [new Field(undefined, inValue), new Field(undefined)];
    payload.within = new Field(undefined, inValue);
    const needed = { ts, partition, offset, key, topic, payload };
    const known = new Map(Object.entries({ ...needed, tstype }));
    const root = new Field(undefined, (name) => {
      if (name === 'arrived') return fieldFor(around, name);
      return known.get(name) ?? (['timestamp', 'types'].includes(name) ? undefined : new Field(undefined));
    });
    const all = Object.values(needed);
    const keepsClock = (): boolean =>
      facts.kafkaClock === 'producer' ||
      (facts.kafkaClock === 'broker' && this.scanner.holds(tstype, LOG_APPEND));
    // A message without a timestamp has -1.
    return {
      root,
      around,
      isPlain: () => this.hasAll(all) && ts.kind === NUMBER && ts.number !== -1 && keepsClock(),
    };
  }

  private hasAll(fields: readonly Field[]): boolean {
    for (const { met } of fields) if (met !== this.scanner.scan) return false;
    return true;
  }
}
