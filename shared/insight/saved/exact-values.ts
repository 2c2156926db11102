// Values are equal here when a saved result cannot tell them apart: to the last digit, with fields in any order.

import { isRow, type Row, type Value } from '../../base/values';

/** JSON has no NaN or infinity, and a number past 2^53 is read back as its digits. */
function asRead(value: Value | undefined): Value | undefined {
  if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  return Number.isFinite(value) ? String(value) : null;
}

export function fieldOf(row: Row, name: string): Value | undefined {
  return Object.hasOwn(row, name) ? row[name] : undefined;
}

export function isExactly(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null)
    return asRead(a) === asRead(b);
  const names = Object.keys(a);
  return (
    isRow(a) === isRow(b) &&
    names.length === Object.keys(b).length &&
    names.every((name) => isExactly((a as Row)[name], fieldOf(b as Row, name)))
  );
}

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

function mixed(hash: number, more: number): number {
  const product = Math.imul(hash ^ more, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** The same for values that are exactly equal. For a million rows, text that says so would take many seconds to build. */
export function hashOf(given: Value | undefined, seed = 1): number {
  const value = asRead(given);
  let hash = seed;
  if (typeof value === 'number') {
    // Minus zero is saved as zero.
    double[0] = value + 0;
    return mixed(mixed(mixed(hash, halves[0]!), halves[1]!), 0);
  }
  if (typeof value === 'string') {
    for (let at = 0; at < value.length; at++) hash = mixed(hash, value.charCodeAt(at));
    return mixed(hash, value.length);
  }
  if (typeof value !== 'object' || value === null) return mixed(hash, value ? 2 : 3);
  if (!isRow(value)) return value.reduce<number>((before, item) => hashOf(item, before), mixed(hash, 4));
  for (const name of Object.keys(value)) hash = (hash + hashOf(value[name], hashOf(name, seed))) | 0;
  return hash;
}
