import { BadInput } from '../../base/problem';
import { didYouMean } from '../../base/words';
import type { Aggregates } from '../../schema/aggregates';
import type { Checks } from '../../schema/node-type';
import type { Stream } from '../../schema/stream';
import { fieldsIn, type Expression } from '../tree';
import { isOver, type AggregatePlace, type Recipe } from './aggregates/recipe';
import { BATCH_ONLY, NOT_SIMULATED, SQL_AGGREGATES } from './aggregates/table';
import { parseSql } from './parser';
import { resolveSql, scopeOf, type Scope } from './resolve';
import { ownLimit, refusalAt, type CallSyntax, type Syntax } from './syntax';
import { typeText } from './types';

export { SQL_AGGREGATES, type AggregatePlace };

export interface SqlAggregate extends Recipe {
  distinct: boolean;
  filter?: Expression;
}

/** Whether Flink has an aggregate of that name, be it one that is refused. */
export function isAggregateName(name: string): boolean {
  return (
    Object.hasOwn(SQL_AGGREGATES, name) || Object.hasOwn(BATCH_ONLY, name) || NOT_SIMULATED.includes(name)
  );
}

/** Types a call, and says how it is computed. Its OVER is the caller's to read. Throws `BadInput`. */
export function resolveAggregate(call: CallSyntax, scope: Scope, place: AggregatePlace): SqlAggregate {
  const aggregate = typed(call, scope, place);
  refuseMisplaced(call, place);
  return aggregate;
}

/** The same for the text of a setting. Whether it may stand in its place is left to `checkPlace`. */
export function sqlAggregateOf(text: string, stream: Stream, place: AggregatePlace = 'window'): SqlAggregate {
  return typed(callIn(text), scopeOf(stream), place);
}

export function fieldsInAggregate({ parts, filter }: SqlAggregate): string[] {
  const read = [...Object.values(parts).map(({ operand }) => operand), filter];
  return [...new Set(read.flatMap((each) => (each ? fieldsIn(each) : [])))];
}

/** Refuses those of a node's aggregates that Flink has, but not there. */
export function checkPlace(check: Checks, specs: Aggregates, place: AggregatePlace): void {
  for (const [index, { fn, expression }] of specs.entries()) {
    let call: CallSyntax | undefined;
    try {
      if (fn === 'sql') refuseMisplaced((call = callIn(expression ?? '')), place);
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      // What is no aggregate at all is told by the check of aggregates.
      if (call) check.refuse(error.problem.message, ['aggregates', index, 'expression']);
    }
  }
}

function callIn(text: string): CallSyntax {
  const syntax = parseSql(text);
  if (syntax.kind !== 'call' || !isAggregateName(syntax.name)) {
    const hint = syntax.kind === 'call' ? didYouMean(syntax.name, Object.keys(SQL_AGGREGATES)) : '';
    throw refusalAt(
      syntax,
      `This must be one call of an aggregate, such as SUM(price * 2).${hint || ' Compute with its result in a later node.'}`,
    );
  }
  if (syntax.over)
    throw refusalAt(syntax.over, 'The node itself says which rows it is over. Leave OVER out.');
  return syntax;
}

function typed(call: CallSyntax, scope: Scope, place: AggregatePlace): SqlAggregate {
  const { name, distinct = false } = call;
  if (Object.hasOwn(BATCH_ONLY, name))
    throw refusalAt(call, `Flink does not support ${name} on a stream. ${BATCH_ONLY[name]}`);
  if (!Object.hasOwn(SQL_AGGREGATES, name)) throw ownLimit(call, `the aggregate ${name}`);
  const definition = SQL_AGGREGATES[name]!;
  const written = call.operands.filter(({ kind }) => kind !== 'word');
  const [fewest, most] = definition.operands;
  if (name === 'COUNT' && written.length > 1)
    throw refusalAt(call, "Flink counts only one field. Join them first, as in CONCAT_WS('|', a, b).");
  const star = written.find(({ kind }) => kind === 'star');
  if (written.length < fewest || written.length > most || (star && (name !== 'COUNT' || distinct)))
    throw refusalAt(
      call,
      `${name} is written ${star && name === 'COUNT' ? 'COUNT(DISTINCT x)' : definition.usage}.`,
    );
  const operands = star ? [] : written.map((operand) => valueOf(operand, scope));
  if (distinct && definition.needs === 'over') throw refusalAt(call, `${name} takes no DISTINCT.`);
  if (distinct && operands[0]?.type?.kind === 'ROW')
    throw refusalAt(
      call,
      "Flink has no DISTINCT over a ROW. Join its fields first, as in CONCAT_WS('|', a, b).",
    );
  const filter = call.filter && resolveSql(call.filter, scope);
  if (filter?.type && filter.type.kind !== 'BOOLEAN')
    throw refusalAt(call.filter!, `FILTER needs a condition, and this is ${typeText(filter.type)}.`);
  return { ...definition.recipe({ syntax: call, operands, place }), distinct, filter };
}

function valueOf(syntax: Syntax, scope: Scope): Expression {
  const value = resolveSql(syntax, scope);
  if (value.type?.kind !== 'NULL') return value;
  throw refusalAt(syntax, 'A bare NULL has no type here. Write CAST(NULL AS INT), or another type.');
}

function refuseMisplaced(call: CallSyntax, place: AggregatePlace): void {
  const { name } = call;
  const needs = SQL_AGGREGATES[name]?.needs;
  if (call.filter && isOver(place))
    throw refusalAt(call.filter, `Flink takes no FILTER in an OVER. Write ${name}(CASE WHEN … THEN … END).`);
  if (needs === 'over' && place === 'frame')
    throw refusalAt(call, `${name} goes over all rows so far, and takes no frame of ROWS or RANGE.`);
  if (needs === 'over' && !isOver(place)) {
    throw name === 'LAG'
      ? ownLimit(call, 'LAG without an OVER', 'Give it one, ordered by time.')
      : refusalAt(call, `${name} needs an OVER, ordered by time.`);
  }
  if (needs === 'unmerged' && place === 'merged') {
    throw refusalAt(
      call,
      `Flink makes hopping, cumulating and session windows by merging parts, and ${name} cannot merge. Use a tumbling window, or MIN or MAX.`,
    );
  }
}
