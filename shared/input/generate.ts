import { formatDuration, SECOND } from '../base/duration';
import { BadInput } from '../base/problem';
import { count, formatNumber } from '../base/words';
import type { Work } from '../base/work';
import type { Table } from './events';
import { LIMITS } from './limits';
import type { GenerateSettings } from './source-settings';
import { firstAtLeast, inSteps, sortByTime } from './steps';
import { Column, NUMBER } from './table/column';
import { ColumnTable } from './table/column-table';

const DOING = 'Generating rows';
/** The standard normal distribution's 99th percentile. */
const Z_99 = 2.326348;

// Each choice has a stream of its own, so that changing one setting leaves the other choices as they were.
const [TIME, KEY, PARTITION, DELAY, DELAY_ANGLE, VALUE, OUTAGE] = [1, 2, 3, 4, 5, 6, 7];

function scramble(input: number): number {
  let bits = Math.imul(input ^ (input >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** Item `index` of a seeded stream of numbers between 0 and 1, never either. */
type Random = (stream: number, index: number) => number;

export function seeded(seed: number): Random {
  const base = scramble(seed + 0x9e3779b9);
  return (stream, index) => ((scramble(scramble(base + stream) ^ scramble(index)) >>> 0) + 0.5) / 2 ** 32;
}

/** `rate × duration` rows at random moments, less those of a silent partition, in order of arrival. */
export function* generateTable(settings: GenerateSettings): Work<Table> {
  const { start, duration, keys, partitions, silence, clockAhead } = settings;
  const total = Math.round((settings.rate * duration) / SECOND);
  check(settings, total);
  const random = seeded(settings.seed);
  const pickKey = yield* keyPicker(keys, settings.skew);
  const delayOf = delays(settings.delay, random);
  const sentAt = uploads(settings, random);
  const keyOf = (i: number): number => pickKey(random(KEY, i));
  // With too few keys to go round, partitions would be silent by accident.
  const partitionOf = (i: number, key: number): number =>
    keys >= partitions ? key % partitions : Math.floor(random(PARTITION, i) * partitions);
  const momentOf = (i: number): number => Math.floor(random(TIME, i) * duration);

  const arrivals = new Float64Array(total);
  const kept = new Uint32Array(total);
  let length = 0;
  yield* inSteps(DOING, total, (from, to) => {
    for (let i = from; i < to; i++) {
      const key = keyOf(i);
      const moment = momentOf(i);
      const sent = sentAt(key, moment);
      const arrival = sent + (sent > moment ? 0 : Math.round(delayOf(i)));
      const silentFor = silence?.partition === partitionOf(i, key) ? arrival - silence.after : -1;
      if (silentFor >= 0 && silentFor < (silence?.for ?? Infinity)) continue;
      // The fraction puts an upload, whose rows all come at once, in the order in which they happened.
      arrivals[i] = arrival + moment / duration / 2;
      kept[length++] = i;
    }
  });
  const order = yield* sortByTime(kept.subarray(0, length), arrivals);

  const root = new Column();
  const [ts, at, partition, key, value] = ['ts', 'at', 'partition', 'key', 'value'].map((name) => {
    const column = new Column();
    column.reserve(length);
    root.children.set(name, column);
    return column;
  }) as [Column, Column, Column, Column, Column];
  yield* inSteps(DOING, length, (from, to) => {
    for (let row = from; row < to; row++) {
      const i = order[row]!;
      const owner = keyOf(i);
      const moment = momentOf(i);
      const ahead = clockAhead && owner === keys - 1 && moment >= clockAhead.after ? clockAhead.by : 0;
      ts.put(row, NUMBER, start + moment + ahead);
      at.put(row, NUMBER, start + Math.floor(arrivals[i]!));
      partition.put(row, NUMBER, partitionOf(i, owner));
      key.set(row, keys <= 26 ? String.fromCharCode(65 + owner) : `key-${owner + 1}`);
      value.put(row, NUMBER, Math.ceil(random(VALUE, i) * 100));
    }
  });
  return new ColumnTable({ root, length });
}

function check({ rate, duration, silence, partitions, delay }: GenerateSettings, total: number): void {
  const refuse = (message: string, ...setting: string[]): never => {
    throw new BadInput({ setting: ['generate', ...setting], message });
  };
  if (total > LIMITS.generatedRows) {
    refuse(
      `${count(rate, 'row')} a second for ${formatDuration(duration)} is ${count(total, 'row')}, and the generator ` +
        `makes at most ${formatNumber(LIMITS.generatedRows)}. Lower the rate or the duration.`,
      'rate',
    );
  }
  if (silence && silence.partition >= partitions) {
    refuse(
      `Partitions count from 0, so with ${partitions} the last is ${partitions - 1}.`,
      'silence',
      'partition',
    );
  }
  if (delay.kind === 'lognormal' && delay.p99 < delay.median) {
    refuse(`This must be at least the median, ${formatDuration(delay.median)}.`, 'delay', 'p99');
  }
}

/** Zipf's law: the nth key's share is in proportion to 1 / n^skew. */
function* keyPicker(keys: number, skew: number): Work<(chance: number) => number> {
  if (skew === 0) return (chance) => Math.floor(chance * keys);
  const upTo = new Float64Array(keys);
  yield* inSteps(DOING, keys, (from, to) => {
    for (let key = from; key < to; key++) upTo[key] = (upTo[key - 1] ?? 0) + (key + 1) ** -skew;
  });
  return (chance) => firstAtLeast(upTo, chance * upTo[keys - 1]!);
}

function delays(delay: GenerateSettings['delay'], random: Random): (i: number) => number {
  switch (delay.kind) {
    case 'none':
      return () => 0;
    case 'uniform':
      return (i) => random(DELAY, i) * delay.max;
    case 'exponential':
      return (i) => -Math.log(random(DELAY, i)) * delay.mean;
    case 'lognormal': {
      const sigma = Math.log(delay.p99 / delay.median) / Z_99;
      return (i) => {
        const normal =
          Math.sqrt(-2 * Math.log(random(DELAY, i))) * Math.cos(2 * Math.PI * random(DELAY_ANGLE, i));
        return delay.median * Math.exp(sigma * normal);
      };
    }
  }
}

/** When a key sends a row that happened at `moment`: then, or at the end of its outage. */
function uploads(
  { offline, keys, duration }: GenerateSettings,
  random: Random,
): (key: number, moment: number) => number {
  if (!offline) return (_, moment) => moment;
  const affected = Math.ceil(offline.share * keys - 1e-9);
  return (key, moment) => {
    if (key >= affected) return moment;
    const leaves = Math.floor(random(OUTAGE, key) * Math.max(0, duration - offline.for));
    return moment >= leaves ? Math.max(moment, leaves + offline.for) : moment;
  };
}
