import { expect, test } from 'vitest';
import { wordingApart } from '../explanation/naming';
import { inlineLoader } from '../input/inline-loader';
import { resultsOf } from '../insight/compare/results';
import { sinkOutputOf } from '../insight/faults/sink-output';
import { answerTables } from '../insight/what-if/answer-table';
import { explain } from '../insight/why';
import { chain, rowsSource, runOf, twoSided, windowed } from '../testing/pipelines';
import { briefNumber, flatFields, valueInWords } from './value-words';
import { finish } from './work';

test('nested values read as words, and nested fields as paths', () => {
  const row = { user: { id: 7, tags: ['a', null] }, extra: {} };
  expect(valueInWords(row)).toBe('(user (id 7, tags (a, null)), extra (empty))');
  expect(flatFields(row)).toEqual([
    ['user.id', 7],
    ['user.tags', ['a', null]],
    ['extra', {}],
  ]);
});

test('Output and Compare show both sides of a pair', () => {
  const run = runOf(twoSided([{ ts: 1, at: 1, k: 'a' }], [{ ts: 2, at: 2, k: 'a' }], { type: 'join' }));
  const question = { sink: 'out', frame: run.frames.last, only: 'written', offset: 0, limit: 1 };
  expect(sinkOutputOf(run, question).rows[0].text).toBe(
    'left.k a · right.k a · left.ts 1 · left.at 1 · right.ts 2 · right.at 2',
  );
  expect([...resultsOf(run).values()][0].versions[0].words).toBe(
    'left (ts 1, at 1, k a), right (ts 2, at 2, k a)',
  );
});

test('Compare does not take float noise within a nested value for a difference', () => {
  const said = (v) => {
    const run = runOf(twoSided([{ ts: 1, at: 1, k: 'a', v }], [{ ts: 2, at: 2, k: 'a' }], { type: 'join' }));
    return [...resultsOf(run).values()][0].versions.at(-1).value;
  };
  expect(said(0.1 + 0.2)).toBe(said(0.3));
  expect(said(0.31)).not.toBe(said(0.3));
});

test.each([
  [0.1 + 0.2, '0.3', '0.3'],
  [0.1 + 0.2 - 0.3, '0', '0'],
  [1204.6999999999998, '1204.7', '1,204.7'],
  [123456789.12000002, '123456789.12', '123,456,789.12'],
  [10 / 3, '3.33333333333', '3.3333'],
  [0.00001234, '0.00001234', '0.00001234'],
  [3e-12, '3e-12', '3e-12'],
  [1715774400.123456, '1715774400.123456', '1,715,774,400.1235'],
  [2026, '2026', '2026'],
])('%d reads as %s, or briefly as %s', (number, full, brief) => {
  expect([valueInWords(number), briefNumber(number)]).toEqual([full, brief]);
});

test.each([
  [
    [10 / 3, 4],
    ['3.3333', '4'],
  ],
  [
    [1.00001, 1.00002],
    ['1.00001', '1.00002'],
  ],
  [
    [0.1 + 0.2, 0.3, 0.5],
    ['0.3', '0.3', '0.5'],
  ],
  [
    [7, '7'],
    ['7', '"7"'],
  ],
  [
    [`${'x'.repeat(50)}a`, `${'x'.repeat(50)}b`],
    [`${'x'.repeat(50)}a`, `${'x'.repeat(50)}b`],
  ],
])('values that differ are written apart: %j', (values, texts) => {
  expect(values.map(wordingApart(values))).toEqual(texts);
});

const firstWrite = (run) =>
  sinkOutputOf(run, { sink: 'out', frame: run.frames.last, only: 'written', offset: 0, limit: 1 }).rows[0];

test("Why lists a pane's bounds as times, and its sum without noise", () => {
  const rows = [0.1, 0.2].map((v) => ({ ts: '2026-01-01T12:00:01Z', at: '2026-01-01T12:00:02Z', k: 'a', v }));
  const run = runOf(windowed(rows, { window: { aggregates: [{ fn: 'sum', field: 'v', as: 'total' }] } }));
  const { fields } = explain(run, { mark: firstWrite(run).mark, frame: run.frames.last });
  expect(fields.map(([, text]) => text)).toEqual(['a', '12:00:00', '12:00:10', '0.3']);
});

test('Output counts the fields that it has no room for', () => {
  const wide = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [name, name.repeat(30)]));
  const run = runOf(chain([rowsSource([{ ts: 1, at: 1, ...wide }]), { id: 'out', type: 'sink' }]));
  expect(firstWrite(run).text).toBe(`a ${wide.a} · b ${wide.b} · +4 more`);
});

test('Results shows a small loss in the result, the true answer and the difference', () => {
  const rows = [
    [1, 1, 5],
    [20, 2, 1],
    [2, 3, 0.00001],
  ].map(([ts, at, v]) => ({ ts: 1.7e12 + ts * 1000, at: 1.7e12 + (20 + at) * 1000, k: 'a', v }));
  const run = runOf(windowed(rows, { window: { aggregates: [{ fn: 'sum', field: 'v', as: 'total' }] } }));
  const [table] = finish(answerTables({ loader: inlineLoader, run: () => run }, 1));
  expect(table.rows[0]).toMatchObject({ result: '5', truth: '5.00001', difference: '−0.00001' });
});

test("Why gives a source's own numbers with all their digits", () => {
  const run = runOf(
    chain([rowsSource([{ ts: 1, at: 1, lat: 40.71277612345678 }]), { id: 'out', type: 'sink' }]),
  );
  const { fields } = explain(run, { mark: firstWrite(run).mark, frame: run.frames.last });
  expect(new Map(fields).get('lat')).toBe('40.71277612345678');
});
