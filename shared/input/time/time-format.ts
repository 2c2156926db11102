import { BadInput } from '../../base/problem';
import { didYouMean, quote } from '../../base/words';
import type { Zone } from '../../base/zone';
import { clockValue, dateValue, fractionValue, fullYear, monthNamed } from './calendar';
import { placeInZone, type DateOrder } from './dates';
import type { EpochUnit } from './units';

/** What `timeFormat` settles. Whatever it leaves open is told from the values. */
export interface TimeFormat {
  unit?: EpochUnit | 'spreadsheet';
  order?: DateOrder;
  /** Gives NaN for text that does not match. */
  pattern?: (text: string, zone: Zone) => number;
}

const NAMED: [names: string[], format: TimeFormat][] = [
  [['auto', 'iso', 'iso8601', 'iso-8601', 'rfc3339'], {}],
  [['seconds', 's', 'unix', 'epoch-seconds', 'epoch-second'], { unit: 'seconds' }],
  [['milliseconds', 'ms', 'millis', 'epoch-millis'], { unit: 'milliseconds' }],
  [['microseconds', 'us', 'µs', 'micros', 'epoch-micros'], { unit: 'microseconds' }],
  [['nanoseconds', 'ns', 'nanos', 'epoch-nanos'], { unit: 'nanoseconds' }],
  [['spreadsheet', 'excel'], { unit: 'spreadsheet' }],
  [['day-first', 'dmy'], { order: 'day-first' }],
  [['month-first', 'mdy'], { order: 'month-first' }],
];

export function parseTimeFormat(written: string): TimeFormat {
  const name = written.trim().toLowerCase().replace(/[_ ]/g, '-');
  return NAMED.find(([names]) => names.includes(name))?.[1] ?? compilePattern(written);
}

function refuse(written: string, cause: string): never {
  const names = NAMED.map(([[name]]) => name!);
  throw new BadInput({
    setting: ['timeFormat'],
    message:
      `${quote(written)} is not a time format: ${cause}.${didYouMean(written, names)} ` +
      `Give ${names.join(', ')} or a pattern such as "dd/MM/yyyy HH:mm:ss".`,
  });
}

/** The part of a time that a run of one letter stands for, and the text that it matches. */
function partOf(run: string): [part: string, source: string] | undefined {
  const short = '\\d\\d?';
  if (/^[yYu]/.test(run)) return ['year', run.length === 2 ? '\\d\\d' : '\\d{4}'];
  if (run.startsWith('MMM')) return ['monthName', '[a-z]{3,9}'];
  if (run.startsWith('M')) return ['month', short];
  if (/^[dD]/.test(run)) return ['day', short];
  if (/^[Hh]/.test(run)) return ['hour', short];
  if (run.startsWith('m')) return ['minute', short];
  if (run.startsWith('s')) return ['second', short];
  if (run.startsWith('S')) return ['fraction', '\\d{1,9}'];
  if (/^[aA]$/.test(run)) return ['half', '[ap]m'];
  if (run.startsWith('E')) return ['weekday', '[a-z]{3,9}'];
  return /^[XxZzV]/.test(run) ? ['zone', '[\\w/+:-]{1,40}'] : undefined;
}

/** A pattern in the letters of Java's DateTimeFormatter, which Flink, Spark and Kafka users know. */
function compilePattern(written: string): TimeFormat {
  const parts: string[] = [];
  let source = '';
  for (const [token, quoted, letter] of written.trim().matchAll(/'([^']*)'|([a-zA-Z])\2*|[^]/g)) {
    if (letter === undefined || token === 'T') {
      source += (quoted ?? token).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      continue;
    }
    const [part, matches] = partOf(token) ?? refuse(written, `${quote(token)} means nothing in a pattern`);
    if (parts.includes(part)) refuse(written, `it has the ${part} twice (MM is the month, mm the minute)`);
    parts.push(part);
    source += `(?<${part}>${matches})`;
  }
  const month = Math.max(parts.indexOf('month'), parts.indexOf('monthName'));
  const day = parts.indexOf('day');
  if (day < 0 ? !parts.includes('hour') : month < 0) {
    refuse(written, 'a pattern needs a month (MM) and a day (dd), or an hour (HH)');
  }
  const expression = new RegExp(`^${source}$`, 'i');
  const yearLast = parts.indexOf('year') > day && day >= 0;
  return {
    order: yearLast ? (day < month ? 'day-first' : 'month-first') : undefined,
    pattern(text, zone) {
      const found = expression.exec(text.trim())?.groups;
      if (!found) return NaN;
      const wall =
        dateValue(
          fullYear(found.year ?? '1970'),
          found.monthName ? monthNamed(found.monthName) : Number(found.month ?? 1),
          Number(found.day ?? 1),
        ) +
        clockValue(
          Number(found.hour ?? 0),
          Number(found.minute ?? 0),
          Number(found.second ?? 0),
          found.half,
        ) +
        fractionValue(found.fraction);
      return placeInZone(wall, found.zone ?? '', zone);
    },
  };
}
