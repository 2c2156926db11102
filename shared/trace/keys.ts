import { asText, identity, type FieldReader, type Value } from '../base/values';

/** The key of a record on an unkeyed stream. */
export const NO_KEY = -1;

/** Gives each distinct key of a run a number. Equal values get the same one at every keyBy, so two sides can meet. */
export class Keys {
  private readonly plain = new Map<Value, number>();
  private readonly composite = new Map<string, number>();
  /** A lone plain value, or the list of a key's values. */
  private readonly values: Value[] = [];

  get count(): number {
    return this.values.length;
  }

  /** Takes over the keys of another run, while it has none of its own. */
  continueFrom({ plain, composite, values }: Keys): void {
    for (const [value, key] of plain) this.plain.set(value, key);
    for (const [text, key] of composite) this.composite.set(text, key);
    for (const value of values) this.values.push(value);
  }

  /** The key that some fields of a record make. */
  of(readers: readonly FieldReader[], record: number): number {
    return readers.length === 1
      ? this.ofValue(readers[0]!(record))
      : this.ofValues(readers.map((read) => read(record)));
  }

  ofValue(value: Value): number {
    if (typeof value === 'object' && value !== null) return this.ofValues([value]);
    let key = this.plain.get(value);
    if (key === undefined) this.plain.set(value, (key = this.values.push(value) - 1));
    return key;
  }

  /** Undefined unless a record has had it. */
  ofNumber(value: number): number | undefined {
    return this.plain.get(value);
  }

  ofValues(values: readonly Value[]): number {
    const text = identity(values);
    let key = this.composite.get(text);
    if (key === undefined) this.composite.set(text, (key = this.values.push(values) - 1));
    return key;
  }

  /** One value for each of the key's fields. */
  valuesOf(key: number): readonly Value[] {
    if (key === NO_KEY) return [];
    const value = this.values[key]!;
    return Array.isArray(value) ? (value as readonly Value[]) : [value];
  }

  isNull(key: number): boolean {
    return key !== NO_KEY && this.values[key] === null;
  }

  text(key: number): string {
    return this.valuesOf(key).map(asText).join(', ');
  }
}
