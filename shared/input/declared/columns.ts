import { memo } from '../../base/memo';
import { BadInput, located } from '../../base/problem';
import { quote } from '../../base/words';
import type { Expression } from '../../expression/parse';
import { sqlExpressionOf } from '../../expression/sql/resolve';
import { typeFrom } from '../../expression/sql/type-parser';
import { sameType, typeText } from '../../expression/sql/types';
import type { FieldType } from '../../schema/field-type';
import { PLAIN, withFields } from '../../schema/stream';
import type { ColumnSettings } from './settings';

export interface DeclaredColumn extends Omit<ColumnSettings, 'type' | 'computed'> {
  type: FieldType;
  computed?: Expression;
}

function at<Result>(index: number, setting: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw located(error, { setting: ['columns', index, setting] });
  }
}

/** A source's columns with their types and expressions read. Throws `BadInput`. */
export const declaredColumns = memo((written: readonly ColumnSettings[]): DeclaredColumn[] => {
  const typed = written.map((column, index) => ({
    ...column,
    type: at(index, 'type', () => typeFrom(column.type)),
  }));
  const stored = withFields(
    { ...PLAIN, fields: [] },
    typed.filter(({ computed }) => computed === undefined),
  );
  const names = new Set<string>();
  return typed.map(({ computed: text, ...column }, index) => {
    const refusal = (setting: string, message: string): BadInput =>
      new BadInput({ setting: ['columns', index, setting], message });
    if (names.has(column.name)) throw refusal('name', `There is a column ${quote(column.name)} already.`);
    names.add(column.name);
    const computed =
      text === undefined ? undefined : at(index, 'computed', () => sqlExpressionOf(text, stored));
    if (computed?.type && !sameType(computed.type, column.type))
      throw refusal('type', `This must be ${typeText(computed.type)}, the type of its expression.`);
    return { ...column, computed };
  });
});
