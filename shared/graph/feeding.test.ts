import { expect, test } from 'vitest';
import { finish } from '../base/work';
import { inlineLoader } from '../input/inline-loader';
import { previewImport } from '../insight/import-preview';
import { rowsAt } from '../testing/findings';
import { chain, rowsSource, twoSided, windowed } from '../testing/pipelines';
import { keyOf, withKey } from './feeding';

const rows = rowsAt([1], [2]);
const wires = ({ edges }) => edges.map(({ from, to }) => `${from}>${to}`);

test("a key goes to the source's own keyBy, and no other", () => {
  const keyed = withKey(twoSided(rows, rows, { type: 'join' }), 'right', 'shop');
  expect([keyOf(keyed, 'left'), keyOf(keyed, 'right')]).toEqual(['k', 'shop']);
});

test('no key removes the keyBy, and a key puts one after the watermark', () => {
  const unkeyed = withKey(windowed(rows), 'in', undefined);
  expect([keyOf(unkeyed, 'in'), wires(unkeyed)]).toEqual([null, ['in>wm', 'wm>win', 'win>out']]);
  expect(wires(withKey(unkeyed, 'in', 'k'))).toEqual(['in>wm', 'wm>key-by', 'key-by>win', 'win>out']);
});

test("a key that a map makes is none of the source's", () => {
  const nodes = [rowsSource(rows), { type: 'map', set: { both: 'k + k' } }, { type: 'keyBy', field: 'both' }];
  expect(keyOf(chain(nodes), 'in')).toBe(null);
});

test.each([
  [
    { eventTime: 'at', timeFormat: 'ms', partitions: 3 },
    { eventTime: 'at', timeFormat: 'ms', partitions: 3 },
  ],
  [
    { eventTime: 'ts', arrivalTime: 'gone' },
    { eventTime: 'ts', arrivalTime: 'at' },
  ],
  [
    { eventTime: 'gone', timeFormat: 'day-first', timeZone: 'Asia/Tokyo' },
    { eventTime: 'ts', arrivalTime: 'at', timeZone: 'Asia/Tokyo' },
  ],
])('new rows for a source with %j are read with %j', (source, expected) => {
  const request = { source: { events: rows }, before: { source } };
  expect(finish(previewImport({ loader: inlineLoader }, request)).source).toEqual({
    events: rows,
    ...expected,
  });
});
