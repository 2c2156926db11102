import type { Field } from './field-type';
import { choice, field, listOf, text, type Parsed } from './settings';
import type { Stream } from './stream';

export const AGGREGATE_NAMES = {
  count: 'Count',
  sum: 'Sum',
  min: 'Minimum',
  max: 'Maximum',
  avg: 'Average',
  countDistinct: 'Distinct count',
  first: 'First',
  last: 'Last',
};

export type AggregateName = keyof typeof AGGREGATE_NAMES;

export const aggregates = listOf('Aggregates', 'What is computed over the rows.', {
  fn: choice(
    'Function',
    'First and last go by event time, then by arrival. All but count pass over nulls.',
    AGGREGATE_NAMES,
  ),
  field: field('Of', 'The field that it reads.')
    .optional('none')
    .when(({ fn }) => fn !== 'count'),
  as: text('As', 'The field that takes the result.', 'the name of a field'),
}).like({ fn: 'count', as: 'n' });

export type Aggregates = Parsed<{ aggregates: typeof aggregates }>['aggregates'];

export function describeAggregates(specs: Aggregates): string {
  return specs.map((spec) => (spec.fn === 'count' ? spec.fn : `${spec.fn} ${spec.field}`)).join(', ');
}

/** Whether a row that comes twice changes any of their results. */
export function countsRepeats(specs: Aggregates): boolean {
  return specs.some(({ fn }) => fn === 'count' || fn === 'sum' || fn === 'avg');
}

/** The fields that aggregates give, over a stream. */
export function resultFields(specs: Aggregates, { types }: Stream): Field[] {
  return specs.map(({ fn, field: of = '', as }): Field => {
    if (fn === 'count' || fn === 'countDistinct') return { name: as, type: { kind: 'BIGINT' } };
    return { name: as, type: fn === 'sum' || fn === 'avg' ? { kind: 'DOUBLE' } : types.get(of) };
  });
}

/** Aggregates as far as their state goes, which their names are no part of. */
export function unnamed(specs: Aggregates): unknown[] {
  return specs.map((spec) => [spec.fn, spec.field]);
}
