// A long number is held as its digits, so neither a replay nor a job knows whether its message had it in quotes.

import { isLong } from '../../base/long-numbers';
import { isRow, type Row } from '../../base/values';
import { list } from '../../base/words';
import type { JobWriter } from '../../codegen/job-writer';

const MOST_NAMED = 20;

/** Adds the dotted names of the fields that pass. Arrays are left out, since a job hands them on as JSON. */
function collect(row: Row, test: (value: unknown) => boolean, found: Set<string>, prefix = ''): void {
  for (const [field, value] of Object.entries(row)) {
    if (isRow(value)) collect(value, test, found, `${prefix}${field}.`);
    else if (test(value)) found.add(prefix + field);
  }
}

const isLongFraction = (value: unknown): boolean => isLong(value) && (value as string).includes('.');

/** Where a job on real messages writes or reads long numbers otherwise than they came. */
export function longNumberNotes(
  { slugs, logs }: JobWriter,
  writes: readonly { sink: string; record: Row }[],
): string[] {
  const named = (fields: Set<string>): string => list([...fields], 'and', MOST_NAMED);
  const quoted = [...slugs].flatMap(([{ name, inputs }, slug]) => {
    const fields = new Set<string>();
    for (const { sink, record } of writes)
      if (inputs.length > 0 && sink === slug) collect(record, isLong, fields);
    return fields.size > 0
      ? `In ${named(fields)}, ${name} writes long numbers as JSON strings, even those that came without quotes. Check that its readers take them so.`
      : [];
  });
  const rounded = logs.flatMap(({ node, events: { table, order } }) => {
    const fields = new Set<string>();
    for (const row of order) collect(table.row(row), isLongFraction, fields);
    return fields.size > 0
      ? `In ${named(fields)}, ${node.name} has fractions with more digits than a double holds. The job keeps them only if they come in quotes, as they do in data/.`
      : [];
  });
  return [...quoted, ...rounded];
}
