import { expect, test } from 'vitest';
import { PACKED } from './packed';
import { ValueStore } from './value-store';

const LENGTH = 2 ** 21 + 50_000;
const scattered = (n) => Math.imul(n, 0x9e3779b1) >>> 0;
const firstUnlike = (length, at, expected) => {
  for (let n = 0; n < length; n++) if (!Object.is(at(n), expected(n))) return n;
  return undefined;
};

test.each([
  ['a count', 'ints', (n) => 3 * n - 7, 0.01],
  ['no time at all', 'times', () => NaN, 0.01],
  ['minutes', 'times', (n) => 1.7e12 + (scattered(n) % 200) * 60_000, 1.01],
  ['nearby records', 'ints', (n) => n - (scattered(n) % 50_000), 2.01],
  [
    'any numbers',
    'times',
    (n) => [n / 7, -0, Infinity, 2 ** 60, scattered(n), NaN][(n % 2 ? n >> 13 : scattered(n >> 9)) % 6],
    8,
  ],
])('a long column of %s keeps its values', (_, kind, value, mostBytes) => {
  let column = PACKED[kind]();
  for (let n = 0; n < LENGTH; n++) column.push(value(n));
  expect(column.bytes / LENGTH).toBeLessThanOrEqual(mostBytes);
  column.set(5000, 41);
  const original = column;
  (column = PACKED[kind]()).copy(original);
  column.set(5000, 42);
  expect(original.at(5000)).toBe(41);
  const [view, expected] = [column.view(), (n) => (n === 5000 ? 42 : value(n))];
  expect(firstUnlike(LENGTH, (n) => column.at(n), expected)).toBeUndefined();
  expect(firstUnlike(LENGTH, (n) => view[n], expected)).toBeUndefined();
});

test('values that repeat are kept once, and come back as they were', () => {
  const [store, length] = [new ValueStore(), 4_400_000];
  const value = (n) => (n === 70_000 ? -0 : n >> 16 === 3 ? n : [null, 'a', 0, n >> 10][n % 4]);
  for (let n = 0; n < length; n++) store.push(value(n));
  const copy = new ValueStore();
  copy.copy(store);
  for (let n = length; n < length + 70_000; n++)
    for (const each of [copy, store]) each.push(each === copy ? value(n) : 'other');
  expect(firstUnlike(length, (n) => store.at(n), value)).toBeUndefined();
  expect(firstUnlike(copy.length, (n) => copy.at(n), value)).toBeUndefined();
  expect(store.bytes).toBeLessThan(3 * length);
});
