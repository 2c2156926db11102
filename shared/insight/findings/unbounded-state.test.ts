import { expect, test } from 'vitest';
import { crashAt, findingsFor, rowsAt } from '../../testing/faults';
import { chain, rowsSource, twoSided, windowed } from '../../testing/pipelines';

const found = (pipeline) => findingsFor(pipeline, 'unbounded-state');
const rows = ['a', 'b', 'a', 'c'].map((k, i) => ({ k, ts: i * 1000, at: i * 1000 }));

test('a dedupe without a time to live, counted once across a restore', () => {
  const pipeline = (settings) =>
    chain(
      [
        rowsSource(rows),
        { type: 'watermark' },
        { type: 'keyBy', field: 'k' },
        { type: 'dedupe', ...settings },
      ],
      { checkpointEvery: '1s', faults: [crashAt(2.5)] },
    );
  expect(found(pipeline({}))).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('3 keys') },
  ]);
  expect(found(pipeline({ ttl: '1h' }))).toEqual([]);
});

test('a join keeps the side whose bound is missing', () => {
  const join = (bounds) => found(twoSided(rowsAt(1, 2, 3), rowsAt(2), { type: 'join', ...bounds }));
  expect(join({})[0].message).toContain('no lower or upper bound, so it keeps 4 records');
  expect(join({ lower: 0 })[0].message).toContain('no upper bound, so it keeps 3 left records');
  expect(join({ upper: 0 })[0].message).toContain('no lower bound, so it keeps 1 right record');
  expect(join({ lower: 0, upper: '1d' })).toEqual([]);
});

test('a global window warns when keys make it grow', () => {
  const window = { window: { kind: 'global' }, aggregates: [{ fn: 'count', as: 'n' }] };
  expect(found(windowed(rows, { window }))).toMatchObject([{ severity: 'warning', node: 'win' }]);
  expect(found(chain([rowsSource(rows), { type: 'window', ...window }]))).toMatchObject([
    { severity: 'notice' },
  ]);
  expect(found(windowed(rows, { run: { end: 'hold' } }))).toEqual([]);
});

test("an enrichment's table is noticed only while it gains keys", () => {
  const table = (keys) =>
    Array.from({ length: 600 }, (_, i) => ({ k: i % keys, ts: i * 1000, at: i * 1000 }));
  const enrich = (keys) => found(twoSided(table(keys), table(keys), { id: 'both', type: 'enrich' }));
  expect(enrich(600)).toMatchObject([{ severity: 'notice', node: 'both' }]);
  expect(enrich(150)).toEqual([]);
});
