import { describe, expect, it } from 'vitest';
import { plainText } from '../../base/sentence';
import { finish } from '../../base/work';
import { namingOf } from '../../explanation/naming';
import { inlineLoader } from '../../input/inline-loader';
import { compare } from '../../insight/compare/comparison';
import { withSetting } from '../../schema/edits';
import { findingIn, rowsAt } from '../../testing/findings';
import { chain, resultFor, rowsSource, runOf } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

const select = (columns, more) => ({
  type: 'select',
  columns: Object.entries(columns).map(([as, expression]) => ({ as, expression })),
  ...more,
});
const out = (more) => ({ id: 'out', type: 'sink', ...more });
const direct = (rows, node) => chain([rowsSource(rows), node, out()]);
const counted = (rows, window, ...after) =>
  chain([
    rowsSource(rows),
    { type: 'watermark' },
    { type: 'keyBy', field: 'k' },
    {
      type: 'window',
      window: { kind: 'tumbling', size: '10s' },
      aggregates: [{ fn: 'count', as: 'n' }],
      ...window,
    },
    ...after,
  ]);
const RENAMED = { card: 'k', since: 'windowStart', till: 'windowEnd', total: 'n' };
const recordsOf = (pipeline) => resultFor(pipeline).sinks.out.map(({ record }) => record);

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const rows = rowsAt([1], [2, 2, 'b'], [12]);
  const text = [
    transcript('Columns of rows', 'select', direct(rows, select({ k: 'k', loud: "k || '!'" }))),
    transcript('Columns of panes', 'select', counted(rows, {}, select(RENAMED), out()), ['flink']),
    transcript(
      'Another event time',
      'select',
      direct(rowsAt([1, 5]), select({ came: '`at`' }, { eventTime: 'came' })),
      ['flink'],
    ),
  ].join('\n');
  await expect(text).toMatchFileSnapshot('transcript.txt');
});

it('leaves all other fields behind', () => {
  const twice = chain([
    rowsSource(rowsAt([1])),
    select({ key: 'k' }),
    select({ was: 'k', now: '`key`' }, { id: 'again' }),
    out(),
  ]);
  expect(recordsOf(twice)).toEqual([{ was: null, now: 'a' }]);
});

it.each([
  [select({ a: 'k' }, { eventTime: 'b' }), /no column "b"/],
  [select({ a: "'x'" }, { eventTime: 'a' }), /must be a TIMESTAMP/],
  [select({ a: 'missing' }, { eventTime: 'a' }), /is NULL in row 1 .*Flink would fail/],
  [select({ a: 'k +' }), /./],
  [{ type: 'select', columns: [1, 2].map(() => ({ as: 'a', expression: 'k' })) }, /already has a field "a"/],
])('refuses %j', (node, message) => {
  expect(() => runOf(direct(rowsAt([1]), node))).toThrow(message);
});

describe('a column that cannot be computed', () => {
  const rows = rowsAt([1, 1, '7'], [2, 2, 'a']);
  const after = (...nodes) =>
    chain([rowsSource(rows), select({ k: 'k', n: 'CAST(k AS INT)' }), ...nodes, out()]);
  const where = (condition) => ({ type: 'filter', dialect: 'sql', where: condition });

  it('fails nothing if it is left behind, or its row is filtered out', () => {
    const renamed = select({ k: 'k', m: 'n' }, { id: 'renamed' });
    expect(recordsOf(after(renamed, select({ k: 'k' }, { id: 'last' })))).toEqual([{ k: '7' }, { k: 'a' }]);
    expect(recordsOf(after(where("k <> 'a'")))).toEqual([{ k: '7', n: 7 }]);
  });

  it.each([[[]], [[where('n > 9')]], [[select({ m: 'n + 1' }, { id: 'later' })]]])(
    'fails the job once it is used: %j',
    (nodes) => {
      expect(() => runOf(after(...nodes))).toThrow(/"select".*Flink would fail the job on the row at row 2/);
    },
  );
});

it('shows a TIMESTAMP as its wall clock, and a TIMESTAMP_LTZ in the zone of the run', () => {
  const noon = Date.UTC(2026, 2, 14, 12);
  const columns = {
    wall: "TIMESTAMP '2026-03-14 12:00:00'",
    instant: "CAST(TIMESTAMP '2026-03-14 17:30:00' AS TIMESTAMP_LTZ(3))",
    olds: "ARRAY[TIMESTAMP '1999-12-31 23:00:00']",
  };
  const run = runOf(
    chain([rowsSource([{ ts: noon, at: noon }], { timeZone: 'Asia/Kolkata' }), select(columns), out()]),
  );
  expect(namingOf(run).row(run.of(run.node('out')).received.record.at(0))).toEqual({
    wall: '12:00:00',
    instant: '17:30:00',
    olds: ['Dec 31, 1999 23:00:00'],
  });
});

describe('after a window', () => {
  const rows = rowsAt([1], [12], [3, 13], [14, 14, 'b']);
  const idempotent = out({ delivery: 'idempotent' });

  it('an idempotent sink goes by the renamed key and bounds', () => {
    expect(recordsOf(counted(rows, { allowedLateness: '5s' }, select(RENAMED), idempotent))).toEqual([
      { card: 'a', since: 0, till: 10_000, total: 2 },
      { card: 'a', since: 10_000, till: 20_000, total: 1 },
      { card: 'b', since: 10_000, till: 20_000, total: 1 },
    ]);
  });

  it('such a sink needs ids once one of them is left behind', () => {
    const pipeline = counted(rows, {}, select({ since: 'windowStart', till: 'windowEnd' }), idempotent);
    expect(() => runOf(pipeline)).toThrow(/no key or window/);
  });

  it('ids that lack the key are found by their new names', () => {
    const sink = out({ delivery: 'idempotent', idFields: ['since'] });
    expect(findingIn(counted(rows, {}, select(RENAMED), sink), 'colliding-ids').amount).toBe(1);
  });

  it("a merged session's row is found stale by them", () => {
    const sessions = { window: { kind: 'session', gap: '5s' }, allowedLateness: '20s' };
    expect(findingIn(counted(rows, sessions, select(RENAMED), idempotent), 'stale-rows').amount).toBe(1);
  });

  it('a pane that comes twice is found, with none of its bounds left', () => {
    const total = {
      id: 'total',
      type: 'window',
      window: { kind: 'tumbling', size: '1m' },
      aggregates: [{ fn: 'sum', field: 'n', as: 'all' }],
    };
    const pipeline = counted(rows, { allowedLateness: '5s' }, select({ n: 'n' }), total, out());
    expect(findingIn(pipeline, 'provisional-panes').amount).toBe(1);
  });
});

describe('Compare', () => {
  function causes(...pipelines) {
    const context = { loader: inlineLoader, run: () => undefined, hold() {} };
    const sides = pipelines.map((pipeline, ticket) => ({ title: 'AB'[ticket], pipeline, ticket }));
    return finish(compare(context, sides)).rows.flatMap((row) =>
      row.causes.map(({ sentence }) => plainText(sentence)),
    );
  }

  it('follows a renamed column back to the row that a window lacks', () => {
    const job = counted(rowsAt([1], [12], [3, 13]), {}, select(RENAMED), out());
    expect(causes(job, withSetting(job, 'watermark', ['delay'], '5s'))).toEqual([
      expect.stringMatching(/^On A, row 3 was dropped/),
    ]);
  });

  it("sees a column that is computed otherwise, though it has a source field's name", () => {
    const [plain, loud] = ['k', "k || '!'"].map((k) => direct(rowsAt([1]), select({ k })));
    expect(causes(plain, loud)).toEqual(['On B, row 1 got k at select, and on A it did not.']);
  });
});
