import { isLong } from '../../base/long-numbers';
import { isRow, type Value } from '../../base/values';
import {
  BIGINT,
  BOOLEAN,
  commonType,
  DOUBLE,
  isNumeric,
  MAX_PRECISION,
  STRING,
} from '../../expression/sql/types';
import { EXACT } from '../../expression/sql/untyped';
import type { FieldType } from '../../schema/field-type';
import { UNKNOWN } from './relation';

/** Past this, an object is more likely a map than a row. */
const MOST_FIELDS = 100;

/** The values of one field so far. */
export class Values {
  /** Undefined while all are null. */
  private kind?: FieldType | 'list' | 'object';
  private items?: Values;
  readonly fields = new Map<string, Values>();
  /** Whether no type but STRING holds them all. */
  isMixed = false;

  add(value: Value): void {
    if (value === null) return;
    const kind = isRow(value) ? 'object' : typeof value === 'object' ? 'list' : scalarType(value);
    if (kind !== this.kind) this.widen(kind);
    if (kind === 'list') for (const item of value as Value[]) (this.items ??= new Values()).add(item);
    if (isRow(value))
      for (const [name, inner] of Object.entries(value))
        (this.fields.get(name) ?? this.fields.set(name, new Values()).get(name)!).add(inner);
  }

  get isAllNull(): boolean {
    return this.kind === undefined;
  }

  /** The narrowest type that reads them all. */
  get type(): FieldType {
    const { kind = UNKNOWN, items, fields } = this;
    if (kind === 'list') return { kind: 'ARRAY', element: items?.type ?? UNKNOWN };
    if (kind !== 'object') return kind;
    const inner = Array.from(fields, ([name, { type }]) => ({ name, type }));
    if (inner.length > 0 && inner.length <= MOST_FIELDS) return { kind: 'ROW', fields: inner };
    return {
      kind: 'MAP',
      key: STRING,
      value: commonType(inner.map(({ type }) => type).concat(inner.length ? [] : STRING)) ?? STRING,
    };
  }

  private widen(kind: NonNullable<Values['kind']>): void {
    const { kind: known } = this;
    const isNumber = (each: typeof kind): each is FieldType => typeof each === 'object' && isNumeric(each);
    if (known === undefined) this.kind = kind;
    else if (isNumber(known) && isNumber(kind))
      this.kind = [known, kind].reduce((a, b) => (WIDER.indexOf(a) > WIDER.indexOf(b) ? a : b));
    else [this.kind, this.isMixed] = [STRING, true];
  }
}

const WHOLE: FieldType = { kind: 'DECIMAL', precision: MAX_PRECISION, scale: 0 };
const WIDER = [BIGINT, WHOLE, DOUBLE, EXACT];

function scalarType(value: string | number | boolean): FieldType {
  if (typeof value === 'boolean') return BOOLEAN;
  if (typeof value === 'number') return Number.isSafeInteger(value) ? BIGINT : DOUBLE;
  if (!isLong(value) || value.length > MAX_PRECISION) return STRING;
  if (value.includes('.')) return EXACT;
  return BigInt.asIntN(64, BigInt(value)) === BigInt(value) ? BIGINT : WHOLE;
}
