import type { TextRange } from '../../base/problem';
import { list } from '../../base/words';
import { isAggregateName } from '../../expression/sql/aggregates';
import { ownLimit, partsOf, refusalAt, type CallSyntax, type Syntax } from '../../expression/sql/syntax';
import { sqlName } from '../../expression/sql/words';
import type { Select, WindowFunction } from '../parse/syntax';
import {
  WINDOW_PARTS,
  type Column,
  type NamedTerm,
  type Relation,
  type Term,
  type Windows,
} from './relation';
import { meaningOf, type Found, type Scope } from './scope';
import type { Terms } from './terms';
import { timeAttribute } from './times';
import {
  checkDivides,
  columnBeneath,
  readsWindow,
  windowColumns,
  windowsBeneath,
  windowsOf,
} from './windows';

/** The older form's functions, such as TUMBLE_START, and the window's column that each gives. */
const OLD_FORM = /^(TUMBLE|HOP|SESSION)(?:_(START|END|ROWTIME|PROCTIME))?$/;
const OLD_PARTS: Readonly<Record<string, number>> = { START: 0, END: 1, ROWTIME: 2, PROCTIME: 2 };

export function isAggregate(syntax: Syntax): syntax is CallSyntax {
  return syntax.kind === 'call' && !syntax.over && isAggregateName(syntax.name);
}

/** The outermost parts of an expression that pass a test. */
export function partsWhere<Part extends Syntax>(
  syntax: Syntax,
  test: (part: Syntax) => part is Part,
): Part[] {
  return test(syntax) ? [syntax] : partsOf(syntax).flatMap((part) => partsWhere(part, test));
}

export function changingResult(at: TextRange, what: string, instead: string): Error {
  return ownLimit(at, `${what}, since its result changes with every row`, instead);
}

/** What a query calls an expression, else a name from its words: `sum_amount`. */
export function nameFor(syntax: Syntax, { items }: Select, scope: Scope): string {
  const meaning = meaningOf(syntax, scope);
  for (const item of items.value)
    if (item.kind === 'one' && item.as && meaningOf(item.value, scope) === meaning) return item.as.text;
  const words = (part: Syntax): string[] => {
    if (part.kind === 'name') return part.path.slice(-1);
    return [
      ...(part.kind === 'call' && /^\w+$/.test(part.name) ? [part.name.toLowerCase()] : []),
      ...partsOf(part).flatMap(words),
    ];
  };
  return words(syntax).slice(0, 2).join('_') || 'computed';
}

export interface Grouped {
  relation: Relation;
  scope: Scope;
}

interface Grouping {
  select: Select;
  /** The GROUP BY, or what DISTINCT selects. */
  groups: readonly Syntax[];
  calls: readonly CallSyntax[];
  at: TextRange;
  owner: string;
}

/** The aggregate of a query with a GROUP BY, and what the clauses after that can read. */
export function resolveGrouping(
  { select, groups, calls, at, owner }: Grouping,
  { relation: input, scope }: Grouped,
  terms: Terms,
): Grouped {
  const old = groups.find((group): group is CallSyntax => group.kind === 'call' && OLD_FORM.test(group.name));
  const grouped = groups
    .filter((group) => group !== old)
    .map((syntax) => ({ syntax, term: terms.of(syntax, scope) }));
  const windowOf = ({ column }: Term): Column['window'] =>
    old || column === undefined ? undefined : input.columns[column]!.window;
  const plain = uniqueBy(
    grouped.filter(({ term }) => !windowOf(term)),
    ({ syntax }) => meaningOf(syntax, scope),
  );
  const keys = plain.map(({ syntax, term }): NamedTerm => ({
    ...term,
    name: term.column === undefined ? nameFor(syntax, select, scope) : input.columns[term.column]!.name,
  }));
  const aggregates = uniqueBy(calls, (call) => meaningOf(call, scope));

  const places = new Map([
    ...plain.map(({ syntax }, index) => [meaningOf(syntax, scope), index] as const),
    ...grouped.flatMap(({ syntax, term }) => {
      const window = windowOf(term);
      return window
        ? [[meaningOf(syntax, scope), keys.length + WINDOW_PARTS.indexOf(window.part)] as const]
        : [];
    }),
    ...aggregates.map(
      (call, index) => [meaningOf(call, scope), keys.length + WINDOW_PARTS.length + index] as const,
    ),
  ]);
  const time = old && timeAttribute(old.operands[0] ?? old, scope, old.name);
  const windows = old
    ? oldWindows(old, input.columns[time!]!)
    : grouped.map(({ term }) => windowOf(term)).find((window) => window?.part === 'window_end')?.of;
  const place = !windows || windows.name === 'TUMBLE' ? 'window' : 'merged';
  const results = aggregates.map((call) => terms.aggregate(call, scope, place));

  function find(part: Syntax): Found | undefined {
    const column = places.get(meaningOf(part, scope));
    if (column !== undefined) return { column, members: [] };
    if (part.kind === 'call' && OLD_FORM.test(part.name))
      return { column: keys.length + oldPart(part, old, windows, scope), members: [] };
    const found = scope.find(part);
    if (!found) return undefined;
    const name = [input.columns[found.column]!.name, ...found.members].map(sqlName).join('.');
    throw refusalAt(
      part,
      `${name} is not grouped. Add it to the GROUP BY, or aggregate it, as in MAX(${name}).`,
    );
  }

  // A mistake comes before a limit of Tidemark's.
  const check = (part: Syntax): unknown => find(part) ?? partsOf(part).forEach(check);
  for (const item of select.items.value) if (item.kind === 'one') check(item.value);
  const starts = grouped.some(({ term }) => windowOf(term)?.part === 'window_start');
  if (!windows || !(old ?? starts)) throw withoutWindow(at, input);
  if (!old) checkFunctionForm(windows, input, keys, results, at);

  const columns = [
    ...keys.map(({ name, type }) => ({ name, type })),
    ...windowColumns(windows).map((column) => (old ? { ...column, window: undefined } : column)),
    ...results.map(({ type }, index) => ({ name: nameFor(aggregates[index]!, select, scope), type })),
  ];
  return {
    relation: { kind: 'aggregate', input, windows, time, keys, calls: results, columns, at, owner },
    scope: { columns, find },
  };
}

function uniqueBy<Item>(items: readonly Item[], key: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [key(item), item])).values()];
}

function withoutWindow(at: TextRange, { columns }: Relation): Error {
  return columns.some(({ window }) => window)
    ? changingResult(
        at,
        'an aggregate that is not grouped by both window_start and window_end',
        'Group by both to get one result for each window.',
      )
    : changingResult(
        at,
        'an aggregate or a DISTINCT without a window',
        'Group by the windows of TUMBLE, HOP, CUMULATE or SESSION.',
      );
}

function checkFunctionForm(
  windows: Windows,
  input: Relation,
  keys: readonly Term[],
  calls: readonly Term[],
  at: TextRange,
): void {
  const beneath = [...keys, ...calls].some((term) => readsWindow(term, input))
    ? undefined
    : windowsBeneath(input);
  if (beneath) checkDivides(windows);
  if (beneath && windowsBeneath(beneath.input))
    throw refusalAt(
      windows.at,
      'Flink cannot plan windows of the rows of another window function. Aggregate those first.',
    );
  if (windows.name !== 'SESSION') return;
  const grouped = new Set(keys.map(({ column }) => columnBeneath(input, column)));
  if (
    beneath &&
    grouped.size === new Set(beneath.partition).size &&
    beneath.partition.every((column) => grouped.has(column))
  )
    return;
  if (!beneath)
    throw ownLimit(
      at,
      'an aggregate of sessions that reads window_start or window_end, or that does not follow SESSION itself',
    );
  const partition = beneath.partition.map((column) => sqlName(beneath.columns[column]!.name));
  throw changingResult(
    at,
    'a GROUP BY of sessions whose keys are not those of their PARTITION BY',
    `Flink makes one result for each session only if the two are the same: here, ${partition.length > 0 ? list(partition) : 'no key at all'}.`,
  );
}

function oldWindows(call: CallSyntax, time: Column): Windows {
  const [, name, part] = OLD_FORM.exec(call.name)!;
  if (part) throw refusalAt(call, `Group by ${name}(…), and select ${call.name}(…).`);
  if (call.operands.length > (name === 'HOP' ? 3 : 2))
    throw refusalAt(call, `In a GROUP BY, ${name} takes no offset. Use the table function, which does.`);
  return windowsOf(name as WindowFunction, time, call.operands.slice(1), call);
}

/** Notes the intervals of a call such as TUMBLE_END too, since an edit must change them all. */
function oldPart(
  call: CallSyntax,
  group: CallSyntax | undefined,
  windows: Windows | undefined,
  scope: Scope,
): number {
  const [, name, part = ''] = OLD_FORM.exec(call.name)!;
  if (!group || !part || meaningOf({ ...call, name: name! }, scope) !== meaningOf(group, scope))
    throw refusalAt(call, `${call.name} needs a ${name} with the same arguments in the GROUP BY.`);
  if (part.endsWith('TIME') && (part === 'ROWTIME') !== (windows!.time.time === 'event'))
    throw refusalAt(
      call,
      `These windows go by ${windows!.time.time} time. Write ${name}_${part === 'ROWTIME' ? 'PROCTIME' : 'ROWTIME'}.`,
    );
  for (const [index, { at }] of Object.values(windows!.lengths).entries())
    if (!at.includes(call.operands[index + 1]!)) at.push(call.operands[index + 1]!);
  return OLD_PARTS[part]!;
}
