import { attempt } from '../../base/problem';
import { asText, type FieldReader } from '../../base/values';
import { evaluator } from '../../expression/evaluate';
import { sqlExpressionOf } from '../../expression/sql/resolve';
import { BIGINT, DOUBLE, STRING } from '../../expression/sql/types';
import { sqlText } from '../../expression/sql/words';
import { decoderOf } from '../../input/declared/decoders';
import type { Events } from '../../input/events';
import { spread } from '../../input/steps';
import type { FieldType } from '../../schema/field-type';
import { cast, Column, joined, render, sql, type Sql, type Term } from './text';

// How a table gets the times that a source reads in whatever form they have. Each way is tried on the rows.

const sampleOf = ({ order }: Events): number[] => spread(order.length, 2000).map((at) => order[at]!);

/** The standard by which Flink's formats read some text as these times. */
export function standardFor(
  events: Events,
  read: FieldReader,
  type: FieldType,
): 'SQL' | 'ISO-8601' | undefined {
  return (['SQL', 'ISO-8601'] as const).find((timestamps) => {
    const decode = decoderOf(type, { timestamps, ignoreParseErrors: false });
    return events.order.every((row) => decode(read(row)) === events.eventTimes[row]);
  });
}

function fromNumber(term: Term, { skips }: Reading): Sql[] {
  const how = skips ? 'TRY_CAST' : 'CAST';
  const numbers =
    term.type.kind === 'STRING' || term.type.kind === 'DECIMAL'
      ? [cast(term, BIGINT, how), cast(term, DOUBLE, how)]
      : [term];
  return numbers.flatMap(({ sql: own }) => [
    sql`TO_TIMESTAMP_LTZ(${own}, 3)`,
    sql`TO_TIMESTAMP_LTZ(${own}, 0)`,
    sql`TO_TIMESTAMP_LTZ(CAST(ROUND(${own} * 1000, 0) AS BIGINT), 3)`,
    sql`TO_TIMESTAMP_LTZ(${own} / 1000, 3)`,
    sql`TO_TIMESTAMP_LTZ(${own} / 1000000, 3)`,
  ]);
}

const WRITTEN =
  /^(\d{4}|\d\d?)([-/.])(\d\d?|[A-Za-z]{3})\2\d{1,4}(?:([T :])\d\d?:\d\d(:\d\d)?(?:([.,])(\d+))?( ?[AP]M)?( ?(?:Z|[+-]\d\d:?\d\d))?)?$/;
const OFFSET = sqlText(String.raw`(Z|[+-]\d\d:?\d\d)$`);

/** Java's patterns for some texts, by the parts that they have. */
function patternsFor(texts: readonly string[]): { patterns: string[]; ending?: 'Z' | 'offset' } {
  const matches = texts.map((text) => WRITTEN.exec(text)).filter((match) => match !== null);
  if (matches.length === 0) return { patterns: [] };
  const forms = (group: number): (string | undefined)[] => [...new Set(matches.map((match) => match[group]))];
  const isAlways = (group: number): boolean => !forms(group).includes(undefined);
  const optional = (group: number, part: string): string =>
    isAlways(group) ? part : forms(group).some(Boolean) ? `[${part}]` : '';
  const [, first, sign, month, between = ' ', , , , half] = matches[0]!;
  const dates = (first!.length === 4 ? ['yyyy M d'] : ['d M yyyy', 'M d yyyy']).map((date) =>
    date.replace('M', /\d/.test(month!) ? 'M' : 'MMM').replaceAll(' ', sign!),
  );
  const mark = forms(6).find(Boolean) ?? '.';
  const digits = [...new Set(forms(7).flatMap((fraction) => fraction?.length ?? []))];
  // Producers often leave out a fraction that is zero, so one is allowed for even where no row has it.
  const fractions = (digits.length > 1 ? [9, 8, 7, 6, 5, 4, 3, 2, 1] : digits.length > 0 ? digits : [3])
    .map((length) => `[${mark}${'S'.repeat(length)}]`)
    .join('');
  const offsets = forms(9).filter((offset) => offset !== undefined);
  const ending =
    offsets.length === 0 ? undefined : offsets.every((offset) => offset === 'Z') ? 'Z' : 'offset';
  const offset =
    ending === 'Z'
      ? "'Z'"
      : `${offsets[0]?.startsWith(' ') ? ' ' : ''}${offsets.some((each) => /\d{4}/.test(each)) ? 'XX' : 'XXX'}`;
  const clock = [
    between === 'T' ? "'T'" : between,
    half ? 'h:mm' : 'H:mm',
    optional(5, `:ss${isAlways(5) || digits.length > 0 ? fractions : ''}`),
    half?.replace(/[AP]M/, 'a'),
    optional(9, offset),
  ].join('');
  const loose = dates.map((date) => date + optional(4, clock));
  return { patterns: loose.flatMap((pattern) => [pattern.replace(/\b[MdHh]\b/g, '$&$&'), pattern]), ending };
}

/** With no pattern, Flink reads a fraction of any length. */
function fromIso(text: Sql, texts: readonly string[], { zone, isWallClock, skips }: Reading): Sql[] {
  const spaced = texts.some((each) => each.includes('T')) ? sql`REPLACE(${text}, 'T', ' ')` : text;
  const all = (form: RegExp): boolean => texts.every((each) => form.test(each));
  if (!all(/^\d{4}-\d\d-\d\d[T ][\d:.]+Z?$/)) return [];
  if (all(/Z$/)) return skips ? [] : [sql`TO_TIMESTAMP_LTZ(REPLACE(${spaced}, 'Z', ''))`];
  if (isWallClock) return [sql`TO_TIMESTAMP(${spaced})`];
  return zone === 'UTC' && !skips ? [sql`TO_TIMESTAMP_LTZ(${spaced})`] : [];
}

function fromText(text: Sql, texts: readonly string[], { zone, pattern, isWallClock }: Reading): Sql[] {
  const { patterns, ending } = patternsFor(texts);
  return [...patterns, ...(/yy/.test(pattern) ? [pattern] : [])].map((each) => {
    const given = sql`${text}, ${sqlText(each)}`;
    if (ending === 'offset')
      return sql`TO_TIMESTAMP_LTZ(${given}, COALESCE(REGEXP_EXTRACT(${text}, ${OFFSET}), ${sqlText(zone)}))`;
    return !ending && isWallClock
      ? sql`TO_TIMESTAMP(${given})`
      : sql`TO_TIMESTAMP_LTZ(${given}, ${sqlText(ending ? 'UTC' : zone)})`;
  });
}

export interface Reading {
  /** Of times that name none. */
  zone: string;
  /** The source's own time format. */
  pattern: string;
  /** Whether a time with no zone may stay a TIMESTAMP. */
  isWallClock: boolean;
  /** Whether a time that cannot be read must be NULL, and not fail. */
  skips: boolean;
}

/** The expression of a computed column that gives a source's event times from one field, or from a date and a clock. */
export function rowTimeOf(
  events: Events,
  fields: readonly { term: Term; read: FieldReader }[],
  reading: Reading,
): { sql: Sql; type: FieldType; isText: boolean } | undefined {
  const rows = sampleOf(events);
  const texts = rows.map((row) => fields.map(({ read }) => asText(read(row))).join(' '));
  const isNumber = fields.length === 1 && texts.every((text) => /^-?[\d.]+$/.test(text));
  const ways = (terms: readonly Term[]): Sql[] => {
    const parts = terms.map((term) => (term.type.kind === 'STRING' ? term : cast(term, STRING)).sql);
    const text = joined(parts, " || ' ' || ");
    return [
      ...(isNumber ? fromNumber(terms[0]!, reading) : []),
      ...fromIso(text, texts, reading),
      ...fromText(text, texts, reading),
    ];
  };
  const trial = fields.map(({ term }, at) => new Column(`t${at}`, term.type));
  const types = new Map(trial.map(({ name, type }) => [name, type]));
  const readers = fields.map(({ term, read }): FieldReader => {
    const decode = decoderOf(term.type, { timestamps: 'any', ignoreParseErrors: true });
    return (row) => decode(read(row)) ?? null;
  });
  const records = { reader: (name: string) => readers[Number(name.slice(1))]!, time: () => 0 };
  for (const [at, way] of ways(trial).entries()) {
    const type = attempt(() => {
      const expression = sqlExpressionOf(render(way), { types });
      const read = evaluator(expression, records);
      return rows.every((row) => read(row) === events.eventTimes[row]) ? expression.type : undefined;
    });
    if (type && 'kind' in type)
      return { sql: ways(fields.map(({ term }) => term))[at]!, type, isText: !isNumber };
  }
  return undefined;
}
