import { asText, type Value } from '../../base/values';
import { list, quote } from '../../base/words';
import type { InputNote, Table } from '../events';
import type { Column } from '../table/column';
import type { ColumnWriter } from '../table/column-writer';
import type { Part } from '../table/places';

// What only a folder or an archive of several parts needs.

function folderValue(written: string): Value {
  if (/^__(?:HIVE_)?DEFAULT_PARTITION__$/.test(written)) return null;
  const text = written.replace(/%([0-7][\dA-F])/g, (_, code: string) =>
    String.fromCharCode(parseInt(code, 16)),
  );
  return String(Number(text)) === text && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER
    ? Number(text)
    : text;
}

/** Spark, Flink and Hive leave a partitioning field out of the rows, and name a folder such as `shop=Oslo` for it. */
export function fillFolderFields(columns: ColumnWriter, parts: readonly Part[], length: number): void {
  for (const [index, { name, first }] of parts.entries()) {
    for (const [, field, written] of name.matchAll(/([^\\/=]+)=([^\\/]*)(?=[\\/])/g)) {
      const [column, value] = [columns.column(field!), folderValue(written!)];
      const end = parts[index + 1]?.first ?? length;
      for (let row = first; row < end; row++) if (!column.has(row)) column.set(row, value);
    }
  }
}

/** A folder may hold the files of several tables. */
export function unlikePartNotes(root: Column, parts: readonly Part[], length: number): InputNote[] {
  const [one, ...others] = parts
    .filter(({ first }, index) => first < (parts[index + 1]?.first ?? length))
    .map(({ name, first }) => ({ name, fields: Object.keys(root.object(first)) }));
  const other = others.find(
    ({ fields }) =>
      fields.filter((field) => one!.fields.includes(field)).length * 2 <=
      Math.min(fields.length, one!.fields.length),
  );
  if (!other) return [];
  const [first, second] = [one!, other].map(
    ({ name, fields }) => `${quote(name)} starts with ${list(fields.map(quote), 'and', 5)}`,
  );
  const message = `All parts are read as one stream, but they may not be of one table: ${first}, and ${second}. If so, choose one file.`;
  return [{ code: 'unlike-parts', severity: 'warning', message }];
}

/** Two dumps of one topic may lie in one folder. */
export function repeatedMessageNotes(table: Table): InputNote[] {
  const [topicOf, partitionOf, offsetOf] = ['topic', 'partition', 'offset'].map((name) =>
    table.reader(`kafka.${name}`),
  );
  if (!table.file?.kafkaClock || table.file.parts === 1 || !offsetOf || !partitionOf) return [];
  const logs = new Map<string, Map<Value, number>>();
  for (let row = 0; row < table.length; row++) {
    const name = `${asText(partitionOf(row))} ${asText(topicOf?.(row) ?? null)}`;
    const rows = logs.get(name) ?? logs.set(name, new Map()).get(name)!;
    const first = rows.get(offsetOf(row));
    if (first !== undefined) {
      const message = `The parts overlap: ${table.place(first)} and ${table.place(row)} are the same offset of one partition, and both are read. Keep each message in one part.`;
      return [{ code: 'repeated-messages', severity: 'warning', message }];
    }
    if (rows.size < 1_000_000) rows.set(offsetOf(row), row);
  }
  return [];
}
