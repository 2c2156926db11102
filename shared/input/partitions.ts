import { BadInput } from '../base/problem';
import { asText, compareValues, type Value } from '../base/values';
import { count, formatNumber, list, quote } from '../base/words';
import type { Work } from '../base/work';
import type { Events, Table } from './events';
import { badRow, type NamedField } from './fields';
import { LIMITS } from './limits';
import { inSteps } from './steps';

/** Gives each of `rows` its partition. Partitions are in order of their names, silent ones included. */
export function* assignPartitions(
  table: Table,
  rows: Uint32Array,
  field: NamedField | undefined,
  declared: number | undefined,
): Work<Pick<Events, 'partitionOf' | 'partitions'>> {
  const partitionOf = new Uint16Array(table.length);
  const seen: string[] = [];
  if (field) {
    const byValue = new Map<Value, number>();
    // Most are small numbers, which an array finds faster.
    const byNumber = new Int16Array(LIMITS.partitions).fill(-1);
    const numbers = table.numbers?.(field.name);
    const discover = (value: Value, row: number): number => {
      const name = asText(value);
      if (!seen.includes(name) && seen.push(name) > LIMITS.partitions) {
        const cause = `${quote(field.name)} has more than ${formatNumber(LIMITS.partitions)} distinct values`;
        throw badRow(
          table,
          field,
          row,
          `${cause}, the most partitions a source may have. Is it a key instead?`,
        );
      }
      byValue.set(value, seen.indexOf(name));
      return seen.indexOf(name);
    };
    yield* inSteps('Reading partitions', rows.length, (from, to) => {
      for (let i = from; i < to; i++) {
        const row = rows[i]!;
        const read = numbers ? numbers[row]! : field.read(row);
        if (typeof read === 'number' && read >= 0 && read < byNumber.length && (read | 0) === read) {
          if (byNumber[read]! < 0) byNumber[read] = discover(read, row);
          partitionOf[row] = byNumber[read]!;
        } else {
          const value = typeof read === 'object' ? asText(read) : read;
          partitionOf[row] = byValue.get(value) ?? discover(value, row);
        }
      }
    });
  }
  if (seen.length === 0) seen.push('0');
  if (declared !== undefined && declared < seen.length) {
    throw new BadInput({
      file: table.file?.name,
      setting: ['partitions'],
      message: `This is ${declared}, but the rows have ${count(seen.length, 'partition')}: ${list(seen.map(quote), 'and', 8)}.`,
    });
  }
  const captured =
    field?.name === 'kafka.partition' ? Math.min(table.file?.partitions ?? 0, LIMITS.partitions) : 0;
  const partitions = withSilent(seen, declared ?? Math.max(seen.length, captured));
  const moved = seen.map((name) => partitions.indexOf(name));
  if (moved.some((to, from) => to !== from)) {
    for (let row = 0; row < partitionOf.length; row++) partitionOf[row] = moved[partitionOf[row]!]!;
  }
  return { partitionOf, partitions };
}

/** Silent partitions fill the gaps among the numbers, then take the lowest that are free. */
function withSilent(seen: readonly string[], total: number): string[] {
  const numbered = seen.every((name) => /^\d+$/.test(name));
  const names = new Set(numbered ? seen : seen.toSorted(compareValues));
  // Adding 1 does not move a number that is too long for a double.
  const numbers = numbered ? seen.map(Number).filter(Number.isSafeInteger) : [];
  for (let i = Math.min(...numbers); i < Math.max(...numbers) && names.size < total; i++) names.add(`${i}`);
  for (let i = 0; names.size < total; i++) names.add(numbered ? `${i}` : `silent ${i + 1}`);
  return numbered ? [...names].toSorted(compareValues) : [...names];
}

/** Past this many numbers for each one seen, values such as 101 and 205 are taken for names. */
const SPARSEST = 8;

/** The numbers that no row has, where numbered partitions have a gap or a dump names more. `field` is the one that names them. */
export function missingPartitions({ partitions, table }: Events, field: string): number[] {
  if (!partitions.every((name) => /^(?:0|[1-9]\d*)$/.test(name))) return [];
  const seen = new Set(partitions.map(Number));
  const isKafka = field === 'kafka.partition';
  const named = (isKafka ? table.file?.highestPartition : undefined) ?? -1;
  const [lowest, highest] = [Math.min(...seen), Math.max(...seen, named)];
  // Kafka counts from 0. Another file may count from 1.
  const hasGap = highest - lowest >= seen.size && highest < SPARSEST * seen.size;
  if (highest >= LIMITS.partitions || !(isKafka || hasGap)) return [];
  const first = isKafka ? 0 : lowest;
  return Array.from({ length: highest + 1 - first }, (_, step) => first + step).filter(
    (number) => !seen.has(number),
  );
}
