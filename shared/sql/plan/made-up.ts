import { formatDuration, MINUTE, SECOND } from '../../base/duration';
import type { TextRange } from '../../base/problem';
import { isName, tokenize, type Token } from '../../expression/sql/tokens';
import { MAX_MADE_UP_ROWS } from '../../input/declared/settings';
import { inputsOf, type Relation } from '../resolve/relation';
import type { Connector } from './connector';

/** What makes made-up rows suit a job. */
export interface Clues {
  /** Long enough for several of its windows to fire. */
  span: number;
  /** By the name of a column, the literals that a query compares it with. */
  literals: ReadonlyMap<string, Token[]>;
}

const COMPARISONS = ['=', '<>', '!=', '<', '<=', '>', '>=', 'LIKE', 'IN', 'BETWEEN'];
const BETWEEN_LITERALS = ['(', ',', 'AND'];

function literalsIn(tokens: readonly Token[], literals: Map<string, Token[]>): void {
  for (const [index, token] of tokens.entries()) {
    if (!isName(token) || !COMPARISONS.includes(tokens[index + 1]?.key ?? '')) continue;
    const own = literals.get(token.text) ?? literals.set(token.text, []).get(token.text)!;
    for (let at = index + 2; at < tokens.length; at++) {
      const { kind, key } = tokens[at]!;
      if (kind === 'text' || kind === 'number') own.push(tokens[at]!);
      else if (!BETWEEN_LITERALS.includes(key)) break;
    }
  }
}

export function cluesIn(script: string, queries: readonly TextRange[], results: readonly Relation[]): Clues {
  const literals = new Map<string, Token[]>();
  for (const query of queries) literalsIn(tokenize(script, query), literals);
  const relations = new Set(results);
  for (const relation of relations) for (const input of inputsOf(relation)) relations.add(input);
  const lengths = [...relations].flatMap((each) =>
    'windows' in each ? Object.values(each.windows.lengths) : [],
  );
  const longest = Math.max(0, ...lengths.map(({ value }) => value));
  return { span: longest > 0 ? Math.max(MINUTE, 5 * longest) : 5 * MINUTE, literals };
}

const USUAL_ROWS = 300;
const MOST_CHOICES = 20;

function numberIn(connector: Connector, ...keys: string[]): number | undefined {
  const number = Number(connector.option(...keys)?.value.text);
  return Number.isFinite(number) ? number : undefined;
}

/** The options of `datagen` and `faker` for a column; failing those, values that the job's conditions let pass. */
function hintFor(connector: Connector, column: string, literals: readonly Token[]): object[] {
  const own = (name: string): string => `fields.${column}.${name}`;
  const faked = connector.option(own('expression'))?.value.text ?? '';
  const quoted = Array.from(faked.matchAll(/'([^']*)'/g), ([, text]) => text!);
  const range = /numberBetween/i.test(faked) ? quoted.map(Number).filter(Number.isFinite) : [];
  const alternatives = /regexify/i.test(faked)
    ? /^\(([\w |./-]+)\)(?:\{1\})?$/.exec(quoted[0] ?? '')?.[1]!.split('|')
    : undefined;
  const named = literals.flatMap(({ kind, text }) => (kind === 'text' ? text.replaceAll('%', '') : []));
  const texts = alternatives ?? (/Options\.option/i.test(faked) ? quoted : named);
  const numbers = literals.flatMap(({ kind, text }) => (kind === 'number' ? Number(text) : []));
  const largest = Math.min(
    1e15,
    numbers.reduce((most, each) => Math.max(most, each), 0),
  );
  const among = [...new Set(texts)].filter(Boolean).slice(0, MOST_CHOICES);
  const hint = {
    among: among.length > 0 ? among : undefined,
    min: numberIn(connector, own('min'), own('start')) ?? range[0],
    max: numberIn(connector, own('max'), own('end')) ?? range[1] ?? (largest > 0 ? 2 * largest : undefined),
    counts: connector.option(own('kind'))?.value.text === 'sequence' || undefined,
  };
  const within = (bound: number | undefined): number | undefined =>
    bound && Math.max(-1e15, Math.min(1e15, bound));
  return Object.values(hint).some((value) => value !== undefined)
    ? [{ column, ...hint, min: within(hint.min), max: within(hint.max) }]
    : [];
}

/** A source's `madeUp` setting. No row is further behind than the watermark allows. */
export function madeUpFor(
  connector: Connector,
  { span, literals }: Clues,
  partitions: number | undefined,
): object {
  const { columns, watermark } = connector.table;
  const stored = columns.filter(({ computed, metadata }) => !computed && !metadata);
  const sequences = stored.map(
    ({ name }) =>
      numberIn(connector, `fields.${name}.end`)! - numberIn(connector, `fields.${name}.start`)! + 1,
  );
  const rate = numberIn(connector, 'rows-per-second') ?? NaN;
  const counts = [numberIn(connector, 'number-of-rows')!, ...sequences].filter((rows) => rows >= 1);
  const atRate = (rate * span) / SECOND;
  const stated = Math.min(...counts, atRate >= 1 ? atRate : Infinity);
  const rows = stated === Infinity ? USUAL_ROWS : Math.min(MAX_MADE_UP_ROWS, Math.round(stated));
  const hints = stored.flatMap(({ name }) => hintFor(connector, name, literals.get(name) ?? []));
  return {
    rows,
    duration: formatDuration(
      rows === Math.round(stated) && rate > 0 ? Math.ceil((rows / rate) * SECOND) : span,
    ),
    disorder: watermark?.delay ? formatDuration(Math.min(watermark.delay, Math.ceil(span / 20))) : undefined,
    partitions,
    asDeclared: connector.generates || undefined,
    hints: hints.length > 0 ? hints : undefined,
  };
}
