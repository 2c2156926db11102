import { quote } from '../base/words';
import { resultFields, type Aggregates } from '../schema/aggregates';
import type { Field } from '../schema/field-type';
import type { Checks } from '../schema/node-type';
import type { Stream } from '../schema/stream';

export function checkAggregates(
  check: Checks,
  stream: Stream,
  specs: Aggregates,
  others: readonly string[],
): Field[] {
  const names = new Set(others);
  for (const [index, { fn, field, as }] of specs.entries()) {
    const setting = ['aggregates', index, 'field'];
    if (fn !== 'count' && field === undefined)
      check.refuse('This needs the field that the function reads.', setting);
    else if (fn !== 'count') check.field(stream, field!, setting);
    if (names.has(as)) {
      check.refuse(`The result already has a field ${quote(as)}. Give another name.`, [
        'aggregates',
        index,
        'as',
      ]);
    }
    names.add(as);
  }
  return resultFields(specs, stream);
}
