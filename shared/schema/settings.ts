// The full zod gives each schema all its methods, which every command would pay for at its start.
import * as z from 'zod/mini';
import { en } from 'zod/locales';
import { DAY, formatDuration, parseDuration, readDuration } from '../base/duration';
import { memo } from '../base/memo';
import { isRow, type Row } from '../base/values';
import { didYouMean, formatNumber, list, quote } from '../base/words';
import { parseInstant, Zone } from '../base/zone';

// The renderer's content policy forbids the code that zod would otherwise generate.
z.config({ ...en(), jitless: true });

/** What a form shows for a setting. */
export type Control =
  | { kind: 'duration' | 'instant' | 'toggle' | 'text' | 'timeZone' | 'file' | 'rows' }
  /** One field of the records that reach the node, or several. */
  | { kind: 'field' | 'fields' }
  /** One field, or a date and a clock. */
  | { kind: 'time' }
  /** One expression, or an object with one for each field to set. */
  | { kind: 'expression' | 'assignments' }
  /** An expression that is SQL whatever the node's dialect. */
  | { kind: 'sql' }
  | { kind: 'number'; min: number; max: number; whole: boolean }
  | { kind: 'choice'; options: Readonly<Record<string, string>> }
  | { kind: 'group'; settings: Settings }
  /** An object whose `kind` decides which other settings it has. */
  | { kind: 'variant'; variants: Readonly<Record<string, Variant>> }
  | { kind: 'list'; settings: Settings };

export interface Variant {
  label: string;
  settings: Settings;
}

interface Description {
  label: string;
  help: string;
  control: Control;
  /** The default, as a file would write it. */
  fallback?: unknown;
  /** Set when the setting may be left out and has no default: what that means, such as "never". */
  unset?: string;
  /** What a form fills in when it adds the setting, or for a list, a new item. */
  example?: unknown;
  /** Whether it matters, given the settings beside it as the file writes them. */
  applies?: (siblings: Readonly<Record<string, unknown>>) => boolean;
  /** Rarely needed, so a form may fold it away. */
  advanced?: boolean;
}

/** One setting: how it is read, and all that the form and the reference page say about it. */
export class Setting<T> {
  constructor(
    readonly schema: z.ZodMiniType<T>,
    readonly about: Description,
  ) {}

  or(fallback: unknown): Setting<T> {
    return new Setting(z.prefault(this.schema, fallback), { ...this.about, fallback });
  }

  optional(unset: string): Setting<T | undefined> {
    return new Setting(z.optional(this.schema), { ...this.about, unset });
  }

  like(example: unknown): Setting<T> {
    return new Setting(this.schema, { ...this.about, example });
  }

  when(applies: NonNullable<Description['applies']>): Setting<T> {
    return new Setting(this.schema, { ...this.about, applies });
  }

  advanced(): Setting<T> {
    return new Setting(this.schema, { ...this.about, advanced: true });
  }
}

export type Settings = Readonly<Record<string, Setting<unknown>>>;

/** Settings once read: durations in milliseconds, defaults filled in. */
export type Parsed<S extends Settings> = { [Name in keyof S]: S[Name] extends Setting<infer T> ? T : never };

type ParsedVariant<V extends Record<string, Variant>> = {
  [Kind in keyof V]: { kind: Kind } & Parsed<V[Kind]['settings']>;
}[keyof V];

/** The error option of a schema. */
interface Wording {
  error: (issue: { input?: unknown }) => string;
}

/** Says what a value must be, and what it is. `needed` is for one that is absent, as in a form not yet filled in. */
function expecting(what: string, needed = what): Wording {
  return {
    error: ({ input }) =>
      input === undefined ? `This needs ${needed}.` : `This must be ${what}, not ${quote(input)}.`,
  };
}

/** A schema from a function that reads a value, or gives undefined when it cannot. */
function readWith<T>(wording: Wording, read: (written: unknown) => T | undefined): z.ZodMiniType<T> {
  return z.pipe(
    z.custom((written) => read(written) !== undefined, wording),
    z.transform((written) => read(written)!),
  );
}

function shapeOf(settings: Settings): Record<string, z.ZodMiniType> {
  return Object.fromEntries(Object.entries(settings).map(([name, setting]) => [name, setting.schema]));
}

const objectOf = memo((settings: Settings): z.ZodMiniType =>
  z.object(shapeOf(settings), expecting('an object')),
);

export function schemaOf<S extends Settings>(settings: S): z.ZodMiniType<Parsed<S>> {
  return objectOf(settings) as z.ZodMiniType<Parsed<S>>;
}

const LONGEST = 1_000_000 * DAY;

const notADuration: Wording = {
  error({ input }) {
    const read = readDuration(input);
    return typeof read === 'object'
      ? `This ${read.fault}`
      : expecting('a duration such as "200ms", "5s", "1m", "2h" or "1d"').error({ input });
  },
};

export function duration(label: string, help: string, min = 0): Setting<number> {
  const tooShort =
    min === 1 ? 'This must be longer than 0, such as "5s".' : `This must be at least ${formatDuration(min)}.`;
  const schema = readWith(notADuration, parseDuration).check(
    z.refine((value) => value >= min, tooShort),
    z.refine((value) => Math.abs(value) <= LONGEST, `This must be at most ${formatDuration(LONGEST)}.`),
  );
  return new Setting(schema, { label, help, control: { kind: 'duration' } });
}

export function instant(label: string, help: string): Setting<number> {
  const schema = readWith(
    expecting('a time such as "2026-01-01T12:00:00Z", or epoch milliseconds'),
    parseInstant,
  );
  return new Setting(schema, { label, help, control: { kind: 'instant' } });
}

function bounded(label: string, help: string, min: number, max: number, whole: boolean): Setting<number> {
  const what = expecting(
    `a ${whole ? 'whole ' : ''}number from ${formatNumber(min)} to ${formatNumber(max)}`,
  );
  const schema = (whole ? z.int(what) : z.number(what)).check(z.gte(min, what), z.lte(max, what));
  return new Setting(schema, { label, help, control: { kind: 'number', min, max, whole } });
}

export function integer(label: string, help: string, min: number, max: number): Setting<number> {
  return bounded(label, help, min, max, true);
}

export function number(label: string, help: string, min: number, max: number): Setting<number> {
  return bounded(label, help, min, max, false);
}

export function toggle(label: string, help: string): Setting<boolean> {
  return new Setting(z.boolean(expecting('true or false')), { label, help, control: { kind: 'toggle' } });
}

function someText(what: string): z.ZodMiniString<string> {
  return z.string(expecting(what)).check(z.minLength(1, `This needs ${what}.`));
}

export function text(label: string, help: string, what = 'text'): Setting<string> {
  return new Setting(someText(what), { label, help, control: { kind: 'text' } });
}

export function file(label: string, help: string): Setting<string> {
  return new Setting(someText('the path of a file'), { label, help, control: { kind: 'file' } });
}

export function field(label: string, help: string): Setting<string> {
  return new Setting(someText('the name of a field'), { label, help, control: { kind: 'field' } });
}

/** A file may write one name, or a list of them. */
export function fields(label: string, help: string): Setting<string[]> {
  const schema = readWith(expecting('the name of a field, or a list of names', 'a field'), (written) => {
    const names: unknown[] = Array.isArray(written) ? written : [written];
    const valid = names.filter((name): name is string => typeof name === 'string' && name !== '');
    return valid.length > 0 && valid.length === names.length ? valid : undefined;
  });
  return new Setting(schema, { label, help, control: { kind: 'fields' } });
}

/** Stands between the names of a date and a clock, once they are read. */
export const TIME_JOINT = ' + ';

/** A file may write one name, or a list of a date's and a clock's. */
export function timeField(label: string, help: string): Setting<string> {
  const wording = expecting(
    'the name of a field, or a list of two: a date and a clock',
    'the name of a field',
  );
  const schema = readWith(wording, (written) => {
    const names = fields(label, help).schema.safeParse(written).data;
    return names && names.length <= 2 ? names.join(TIME_JOINT) : undefined;
  });
  return new Setting(schema, { label, help, control: { kind: 'time' } });
}

export function expression(label: string, help: string): Setting<string> {
  return new Setting(someText('an expression such as n >= 3'), {
    label,
    help,
    control: { kind: 'expression' },
  });
}

export function sqlExpression(label: string, help: string): Setting<string> {
  return new Setting(someText('a SQL expression'), { label, help, control: { kind: 'sql' } });
}

export type Dialect = 'classic' | 'sql';

/** Whether a node follows Flink SQL. `classic` is what the form calls the other way. */
export function dialect(label: string, help: string, classic = 'DataStream API'): Setting<Dialect> {
  return choice<Dialect>(label, help, { classic, sql: 'Flink SQL' }).or('classic');
}

export function assignments(label: string, help: string): Setting<Record<string, string>> {
  const schema = z.record(
    z.string(),
    z.string(expecting('an expression in quotes')).check(z.minLength(1, 'This needs an expression.')),
    expecting('an object of expressions'),
  );
  return new Setting(schema, { label, help, control: { kind: 'assignments' } });
}

export function rows(label: string, help: string): Setting<Row[]> {
  const schema = z.array(z.custom<Row>(isRow, expecting('an object of fields')), expecting('a list of rows'));
  return new Setting(schema, { label, help, control: { kind: 'rows' } });
}

export function timeZone(label: string, help: string): Setting<string> {
  const schema = readWith(expecting('a time zone such as "Europe/Berlin" or "UTC"'), (name) =>
    typeof name === 'string' && Zone.exists(name) ? name : undefined,
  );
  return new Setting(schema, { label, help, control: { kind: 'timeZone' } });
}

// Node and browsers both have this.
declare const TextDecoder: new (label: string) => { encoding: string };

/** Gives the standard name for any of an encoding's labels. */
export function encoding(label: string, help: string): Setting<string> {
  const schema = readWith(expecting('an encoding such as "utf-8" or "windows-1252"'), (name) => {
    try {
      return typeof name === 'string' ? new TextDecoder(name).encoding : undefined;
    } catch {
      return undefined;
    }
  });
  return new Setting(schema, { label, help, control: { kind: 'text' } });
}

function notOneOf(names: string[], input: unknown): string {
  const message = expecting(list(names.map(quote), 'or')).error({ input });
  return typeof input === 'string' ? message + didYouMean(input, names) : message;
}

/** `options` maps each value to its label. */
export function choice<Option extends string>(
  label: string,
  help: string,
  options: Record<Option, string>,
): Setting<Option> {
  const names = Object.keys(options) as Option[];
  const schema = z.enum(names, { error: ({ input }) => notOneOf(names, input) });
  return new Setting<Option>(schema, { label, help, control: { kind: 'choice', options } });
}

export function group<S extends Settings>(label: string, help: string, settings: S): Setting<Parsed<S>> {
  return new Setting(schemaOf(settings), { label, help, control: { kind: 'group', settings } });
}

export function listOf<S extends Settings>(label: string, help: string, settings: S): Setting<Parsed<S>[]> {
  const schema = z.array(schemaOf(settings), expecting('a list'));
  return new Setting(schema, { label, help, control: { kind: 'list', settings } });
}

export function variant<V extends Record<string, Variant>>(
  label: string,
  help: string,
  variants: V,
): Setting<ParsedVariant<V>> {
  const kinds = Object.keys(variants);
  const shapes = Object.entries(variants).map(([kind, { settings }]) =>
    z.object({ ...shapeOf(settings), kind: z.literal(kind) }, expecting('an object')),
  );
  const schema = z.discriminatedUnion('kind', shapes as [(typeof shapes)[number]], {
    error: ({ input }) =>
      isRow(input)
        ? notOneOf(kinds, input.kind)
        : expecting(`an object with a "kind"`, 'a kind').error({ input }),
  });
  return new Setting(schema as z.ZodMiniType as z.ZodMiniType<ParsedVariant<V>>, {
    label,
    help,
    control: { kind: 'variant', variants },
  });
}
