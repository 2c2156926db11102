import type { BadInput } from '../../base/problem';
import { isRow, type Row, type Value } from '../../base/values';
import { formatNumber } from '../../base/words';
import { LIMITS } from '../limits';
import { Column } from './column';

/** Past this many columns, a new field gets one only while a quarter of all cells are filled. */
const FEW_COLUMNS = 32;

/**
 * Spreads rows over columns. A column takes memory for every row, even one that lacks its field, so the names
 * that few rows share, such as the ids of a map, stay together as the `rest` of the object that holds them.
 */
export class ColumnWriter {
  readonly root = new Column();
  /** The paths in those rests. Past the limit on fields, the path of an object stands for all within it. */
  readonly rare = new Set<string>();
  width = 0;
  mostRows: number = LIMITS.rows;
  /** How many cells have been set. */
  filled = 0;
  private readonly prefixes = new Map([[this.root, '']]);
  private readonly rareAtTop = new Set<string>();

  constructor(private readonly refusal: (message: string) => BadInput) {}

  /** The column of a field, made if need be. */
  column(name: string, parent = this.root): Column {
    const known = parent.children.get(name);
    if (known) return known;
    this.checkFields(++this.width);
    this.mostRows = Math.min(LIMITS.rows, Math.floor(LIMITS.cells / this.width));
    const column = new Column();
    parent.children.set(name, column);
    this.prefixes.set(column, `${this.prefixes.get(parent)}${name}.`);
    return column;
  }

  set(row: number, object: Row, parent = this.root, depth = 1): void {
    this.checkDepth(depth);
    let rest: [string, Value][] | undefined;
    for (const name in object) {
      const value = object[name]!;
      const column = parent.children.get(name) ?? (this.isCrowded(parent, row) || this.column(name, parent));
      if (column === true) {
        (rest ??= []).push([name, value]);
        continue;
      }
      this.filled++;
      if (isRow(value)) this.set(row, value, column, depth + 1);
      else if (typeof value === 'object') this.checkNesting(value, depth + 1);
      column.set(row, value);
    }
    if (rest) this.setRest(row, Object.fromEntries(rest), parent, depth);
  }

  private isCrowded(parent: Column, row: number): boolean {
    const isSparse = this.width >= FEW_COLUMNS && this.width * (row + 1) > 4 * this.filled;
    return parent.rest !== undefined || isSparse || (parent !== this.root && this.width * 2 >= LIMITS.fields);
  }

  private setRest(row: number, rest: Row, parent: Column, depth: number): void {
    this.checkNesting(rest, depth);
    parent.setRest(row, rest);
    const prefix = this.prefixes.get(parent)!;
    for (const [name, value] of Object.entries(rest)) {
      if (parent === this.root) this.checkFields(parent.children.size + this.rareAtTop.add(name).size);
      if (!this.list(prefix + name, value)) this.rare.add(parent === this.root ? name : prefix.slice(0, -1));
    }
  }

  /** False if there is no room for all of a value's paths. */
  private list(path: string, value: Value): boolean {
    const inner = isRow(value) ? Object.entries(value) : [];
    if (inner.length > 0) return inner.every(([name, each]) => this.list(`${path}.${name}`, each));
    if (this.width + this.rare.size < LIMITS.fields) this.rare.add(path);
    return this.rare.has(path);
  }

  private checkFields(fields: number): void {
    if (fields <= LIMITS.fields) return;
    const most = formatNumber(LIMITS.fields);
    throw this.refusal(`The rows have more than ${most} distinct fields, the most that a file may have.`);
  }

  private checkNesting(value: Value, depth: number): void {
    if (typeof value !== 'object' || value === null) return;
    this.checkDepth(depth);
    for (const inner of Object.values(value)) this.checkNesting(inner, depth + 1);
  }

  private checkDepth(depth: number): void {
    if (depth > LIMITS.nesting)
      throw this.refusal(`This row is nested more than ${LIMITS.nesting} levels deep.`);
  }
}
