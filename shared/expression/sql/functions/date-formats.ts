import { HOUR, MINUTE, SECOND } from '../../../base/duration';
import type { Value } from '../../../base/values';
import { quote } from '../../../base/words';
import { MAX_INSTANT, Zone } from '../../../base/zone';
import { INSTANT, type FieldType } from '../../../schema/field-type';
import type { Expression } from '../../tree';
import {
  checkTime,
  dateValue,
  flinkDay,
  millisOf,
  parseDate,
  parseTimestamp,
  wallOfDay,
  wallReader,
} from '../calendar';
import { remembering, strictCall, tryLiteral, type Apply, type Call } from '../calls';
import { JobFailure, orNull } from '../failure';
import { operandsOf } from '../operands';
import { BIGINT, DATE, isNumeric, STRING, TIMESTAMP } from '../types';
import { epochSecondsNow } from './clock';
import { dateReader, type ReadTime } from './date-reader';
import { dateWriter } from './date-writer';
import { special, type Definition } from './define';
import { legacyZone, zoneById } from './java-zones';

const USUAL = 'yyyy-MM-dd HH:mm:ss';
/** What Flink makes of text that UNIX_TIMESTAMP, or TO_DATE with a format, cannot read. */
const [NO_SECONDS, NO_DATE] = ['-9223372036854775808', '+1705471-09-27'];
const FIRST_INSTANT = -62_167_219_200_000;

const lenientReader = (format: string): ReturnType<typeof dateReader> => dateReader(format, 'lenient');
const instantOf = ({ wall, offset }: ReadTime, zone: Zone): number =>
  offset === undefined ? laterInstant(checkTime(wall), zone) : wall - offset;

/** The lenient formatter takes a repeated time as the later one. */
function laterInstant(wall: number, zone: Zone): number {
  const earlier = zone.instantOf(wall);
  const later = wall - zone.offsetAt(earlier + 3 * HOUR);
  return later + zone.offsetAt(later) === wall ? later : earlier;
}

/** A call whose second operand is a format. `compile` is tried on it at once, for Tidemark's limits. */
function formatted<Compiled>(
  call: Call,
  type: FieldType,
  needs: string,
  compile: (format: string, zone: Zone) => Compiled,
  prepare: (compiled: (format: string) => Compiled, zone: Zone, operands: Expression[]) => Apply,
): Expression {
  const operands = operandsOf(call, needs);
  tryLiteral(
    call,
    1,
    orNull((format: string) => compile(format, Zone.named('UTC'))),
  );
  return strictCall(call.name, type, operands, ({ zone }) =>
    prepare(
      remembering((format) => compile(format, zone)),
      zone,
      operands,
    ),
  );
}

function formatTime(call: Call): Expression {
  if (call.operands[0]?.type?.kind !== 'STRING') {
    return formatted(
      call,
      STRING,
      'timestamp text',
      (format, zone) => dateWriter(format, 'strict', zone),
      (writer, zone, [time]) => {
        const wall = wallReader(time!.type!, zone);
        return (value: Value, format: string) => writer(format)(wall(value));
      },
    );
  }
  return formatted(
    call,
    STRING,
    'text text',
    (format, zone) => dateWriter(format, 'lenient', zone),
    (writer, zone) => {
      const read = lenientReader(USUAL);
      return (text: string, format: string) => {
        const [write, time] = [writer(format), read(text)];
        return time ? inZone(write, instantOf(time, zone), zone) : null;
      };
    },
  );
}

function inZone(write: ReturnType<typeof dateWriter>, instant: number, zone: Zone): string {
  const offset = zone.offsetAt(checkTime(instant));
  return write(instant + offset, offset);
}

/** What Flink falls back on when text does not fit its format: JDBC's reading, in which a field may run over. */
function jdbcTimestamp(text: string): number | undefined {
  const match = /^(\d{4})-(\d\d?)-(\d\d?)(?: (\d{1,4}):(\d{1,4}):(\d{1,4})(?:\.(\d{1,9}))?)?$/.exec(
    text.trim(),
  );
  const part = (at: number): number => Number(match?.[at] ?? 0);
  if (
    !match ||
    (!match[4] && match[0].length !== 10) ||
    !(part(2) >= 1 && part(2) <= 12 && part(3) >= 1 && part(3) <= 31)
  )
    return undefined;
  return (
    wallOfDay(part(1), part(2), part(3)) +
    part(4) * HOUR +
    part(5) * MINUTE +
    part(6) * SECOND +
    millisOf(match[7])
  );
}

/** An offset in the text is read and ignored. With a format that Java rejects, all is NULL. */
function timestampReader(format: string): (text: string) => number | null {
  const read = orNull((pattern: string) => dateReader(pattern, 'strict'))(format);
  return (text) => read && (read(text)?.wall ?? jdbcTimestamp(text) ?? null);
}

function epochToInstant(amount: Value, precision: number, keepsFraction: boolean): Value {
  if (precision !== 0 && precision !== 3)
    throw new JobFailure(
      `TO_TIMESTAMP_LTZ takes a precision of 0 for seconds or 3 for milliseconds, not ${precision}.`,
    );
  const number = keepsFraction ? Number(amount) : Math.trunc(Number(amount));
  const instant = Math.trunc(precision === 0 ? number * SECOND : number) + 0;
  return instant >= FIRST_INSTANT && instant <= MAX_INSTANT ? instant : null;
}

function toInstant(call: Call): Expression {
  const [first, second] = call.operands.map(({ type }) => type);
  if (first ? isNumeric(first) : second?.kind !== 'STRING') {
    // Flink drops the fraction of a DECIMAL.
    const keepsFraction = first?.kind !== 'DECIMAL';
    return strictCall(
      call.name,
      INSTANT,
      operandsOf(call, 'double int?'),
      () =>
        (amount: Value, precision = 3) =>
          epochToInstant(amount, precision, keepsFraction),
    );
  }
  return formatted(call, INSTANT, 'text text? text?', timestampReader, (reader) => {
    const zoneOf = remembering(zoneById);
    return (text: string, format?: string, id = 'UTC') => {
      const wall = format === undefined ? parseTimestamp(text) : reader(format)(text);
      if (wall === undefined)
        throw new JobFailure(
          `${quote(text)} is no time such as 2026-03-14 22:58:05. Give TO_TIMESTAMP_LTZ its format.`,
        );
      return wall === null ? null : (zoneOf(id)?.instantOf(wall) ?? null);
    };
  });
}

function unixTimestamp(call: Call): Expression {
  if (call.operands.length === 0) return epochSecondsNow();
  return formatted(
    call,
    BIGINT,
    'text text?',
    lenientReader,
    (reader, zone) =>
      (text: string, format = USUAL) => {
        const time = reader(format)(text);
        return time ? Math.trunc(instantOf(time, zone) / SECOND) + 0 : NO_SECONDS;
      },
  );
}

function convertZone(call: Call): Expression {
  return strictCall(call.name, STRING, operandsOf(call, 'text text text'), ({ zone }) => {
    const [read, write] = [lenientReader(USUAL), dateWriter(USUAL, 'lenient', zone)];
    const [source, target] = [remembering(legacyZone), remembering(legacyZone)];
    return (text: string, from: string, to: string) => {
      const time = read(text);
      return time ? inZone(write, instantOf(time, source(from)), target(to)) : null;
    };
  });
}

export const DATE_FORMATS: readonly Definition[] = [
  special(
    'DATE_FORMAT(t, format)',
    "A timestamp as text, by a pattern of Java's such as 'yyyy-MM-dd HH:mm'.",
    formatTime,
  ),
  special(
    'TO_TIMESTAMP(text, format?)',
    "Text as a TIMESTAMP, or NULL. By default it reads '2026-03-14 22:58:05.123'. An offset in the text is ignored.",
    (call) =>
      formatted(
        call,
        TIMESTAMP,
        'text text?',
        timestampReader,
        (reader) => (text: string, format?: string) =>
          format === undefined ? (parseTimestamp(text) ?? null) : reader(format)(text),
      ),
  ),
  special(
    'TO_TIMESTAMP_LTZ(number, precision?)',
    "Epoch milliseconds, or with a precision of 0 seconds, as a TIMESTAMP_LTZ. It also takes (text, format?, zone?), where the zone is by default UTC and not the session's.",
    toInstant,
  ),
  special(
    'TO_DATE(text, format?)',
    `Text as a DATE. What it cannot read is NULL, but with a format it is ${NO_DATE}, as in Flink.`,
    (call) =>
      formatted(call, DATE, 'text text?', lenientReader, (reader) => (text: string, format?: string) => {
        const wall = format === undefined ? parseDate(text) : reader(format)(text)?.wall;
        return wall !== undefined ? dateValue(flinkDay(wall)) : format === undefined ? null : NO_DATE;
      }),
  ),
  special('FROM_UNIXTIME(seconds, format?)', "Epoch seconds as text, in the session's zone.", (call) =>
    formatted(
      call,
      STRING,
      'long text?',
      (format, zone) => dateWriter(format, 'lenient', zone),
      (writer, zone) =>
        (seconds: Value, format = USUAL) =>
          inZone(writer(format), Number(seconds) * SECOND, zone),
    ),
  ),
  special(
    'UNIX_TIMESTAMP(text?, format?)',
    "Text in the session's zone as epoch seconds, or with none, the clock. What it cannot read is the smallest BIGINT, as in Flink.",
    unixTimestamp,
  ),
  special(
    'CONVERT_TZ(text, from, to)',
    "A time such as '2026-03-14 22:58:05' in one zone, as clocks in another read it. An unknown zone is UTC.",
    convertZone,
  ),
];
