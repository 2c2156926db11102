import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { plainText } from '../../base/sentence';
import { finish } from '../../base/work';
import { without } from '../../graph/graph-edits';
import { frozen } from '../../graph/reprocess-settings';
import { inlineLoader } from '../../input/inline-loader';
import { withSetting } from '../../schema/edits';
import { disorderedRows, hopping, SEEDED, session, tumbling } from '../../testing/arbitraries';
import { rowsAt } from '../../testing/findings';
import { twoSided, windowed } from '../../testing/pipelines';
import { withAfter } from '../fixes/edits';
import { reprocess } from '.';

function played(before, plan, edit = (pipeline) => pipeline) {
  const pipeline = { ...edit(before), reprocess: { ...plan, before: frozen(before) } };
  const outcome = finish(
    reprocess({ loader: inlineLoader, hold: () => {} }, { pipeline, tickets: [0, 1, 2] }),
  );
  return { ...outcome, summary: outcome.sentences.map(plainText).join(' ') };
}

const values = ({ rows }) => rows.map(({ cells }) => cells.map((cell) => cell?.value));
const v1 = windowed(rowsAt([1], [2], [12], [3, 13], [25], [38], [50], [70]));
const patient = (pipeline) => withSetting(pipeline, 'wm', ['delay'], '5s');

describe('Kappa', () => {
  it('catches up when the replay meets the live rows, and serves the mended result from then on', () => {
    // 40 s behind, and gaining 4 s a second.
    const outcome = played(v1, { kind: 'kappa', at: 41_000, speed: 5 }, patient);
    expect(outcome.summary).toContain('catches up at 00:00:51, after 10s');
    expect(outcome.rows[0].served).toEqual([
      { at: 12_000, value: 'n 2', by: 'v1' },
      { at: 51_000, value: 'n 3', by: 'v2' },
    ]);
    expect(outcome.differing).toBe(1);
  });

  it('says when retention is too short, the cut-over too early or the replay too slow', () => {
    expect(played(v1, { kind: 'kappa', at: 41_000, retention: '30s' }).summary).toContain(
      '2 rows are gone. This replay needs 40s',
    );
    expect(played(v1, { kind: 'kappa', at: 41_000, speed: 5, cutOver: 42_000 }).summary).toContain(
      '9s too early: 3 results',
    );
    expect(played(v1, { kind: 'kappa', at: 41_000, speed: 1 }).summary).toContain('never catches up');
  });
});

describe('a savepoint', () => {
  it('keeps what v1 counted, and applies the new rule from there', () => {
    const filtered = (pipeline) =>
      withAfter(pipeline, 'wm', { id: 'only', type: 'filter', where: 'ts != 1000 && ts != 4000' });
    expect(
      values(played(windowed(rowsAt([1], [2], [4], [5])), { kind: 'savepoint', at: 3000 }, filtered)),
    ).toEqual([['n 4', 'n 3']]);
  });

  it.each([
    ['its window changed', (pipeline) => withSetting(pipeline, 'win', ['window', 'size'], '20s')],
    ['it was keyed by k, and now by ts', (pipeline) => withSetting(pipeline, 'key', ['field'], 'ts')],
    ['no node has its id any more', (pipeline) => without(pipeline, ['win'])],
  ])('names state that no longer fits: %s', (cause, edit) => {
    expect(played(v1, { kind: 'savepoint', at: 5000 }, edit).summary).toContain(
      `The state of win, 1 window, no longer fits and is left behind: ${cause}.`,
    );
  });

  it('gives state that was left behind as the cause of a lower count', () => {
    const other = (pipeline) => JSON.parse(JSON.stringify(pipeline).replaceAll('"win"', '"count"'));
    const { rows } = played(windowed(rowsAt([1], [2], [4], [5])), { kind: 'savepoint', at: 3000 }, other);
    expect(rows[0].cells.map(({ value }) => value)).toEqual(['n 4', 'n 2']);
    expect(plainText(rows[0].causes[0].sentence)).toBe(
      'On v1, then v2, row 1 was in the state of win, which was left behind at the savepoint: no node has its id any more; 1 more row is missing too.',
    );
  });

  it('changes no result of an unchanged job that loses no row', () => {
    const mapped = (pipeline, id) =>
      withAfter(pipeline, id, { id: 'copy', type: 'map', set: { w: 'v + 1' } });
    const patiently = (pipeline) =>
      withSetting(withSetting(pipeline, 'left-wm', ['delay'], '28s'), 'right-wm', ['delay'], '28s');
    const windows = fc.tuple(disorderedRows, fc.oneof(tumbling, hopping, session)).map(([rows, shape]) =>
      mapped(
        windowed(rows, {
          watermark: { delay: '28s' },
          window: { window: shape, aggregates: [{ fn: 'sum', field: 'w', as: 'total' }] },
        }),
        'wm',
      ),
    );
    const pairs = fc
      .tuple(
        disorderedRows,
        disorderedRows,
        fc.constantFrom({ type: 'join', lower: '-2s', upper: '3s' }, { type: 'enrich' }),
      )
      .map((drawn) => patiently(twoSided(...drawn)));
    fc.assert(
      fc.property(fc.oneof(windows, pairs), fc.integer({ min: 10_000, max: 90_000 }), (pipeline, at) => {
        expect(played(pipeline, { kind: 'savepoint', at }).differing).toBe(0);
      }),
      SEEDED,
    );
  });
});

it('Lambda serves the speed layer until a batch covers a window, and tells the drift', () => {
  const outcome = played(v1, { kind: 'lambda', every: '30s' });
  expect(outcome.rows[0].served.slice(0, 2)).toEqual([
    { at: 12_000, value: 'n 2', by: 'speed' },
    { at: 30_000, value: 'n 3', by: 'batch' },
  ]);
  expect(outcome.summary).toContain(
    '1 served result changes when a batch covers it. Both layers have one rule',
  );
  expect(
    played(v1, { kind: 'lambda', every: '30s' }, (pipeline) =>
      withAfter(pipeline, 'wm', { id: 'only', type: 'filter', where: 'ts > 1000' }),
    ).summary,
  ).toContain('no longer the same graph');
});

it('a savepoint at the last row is taken before the drain, and v2 fires what it restores', () => {
  // Keys a and b each have one window open when the last row comes, at 4 s.
  const open = windowed(rowsAt([1], [2, 2, 'b'], [4]));
  const outcome = played(open, { kind: 'savepoint', at: 4000 });
  expect(outcome.summary).toContain('win restores 2 windows');
  expect(outcome.summary).toContain('No row is left for v2');
  expect(outcome.rows.map(({ served }) => served)).toEqual([
    [{ at: 14_000, value: 'n 2', by: 'v2' }],
    [{ at: 14_000, value: 'n 1', by: 'v2' }],
  ]);
  expect(played(open, { kind: 'savepoint', at: 3999 }).summary).not.toContain('No row is left');
});

it('tells an edit that changes no result from no edit', () => {
  const plan = { kind: 'savepoint', at: 69_000 };
  const renamed = (pipeline) => withSetting(pipeline, 'win', ['label'], 'Ten seconds');
  expect(played(v1, plan, patient)).toMatchObject({ edited: true, differing: 0 });
  expect(played(v1, plan)).toMatchObject({ edited: false });
  expect(played(v1, plan, renamed)).toMatchObject({ edited: false });
});

it.each([
  { kind: 'kappa', at: 20_000 },
  { kind: 'savepoint', at: 20_000 },
  { kind: 'lambda', every: '30s' },
])('says that a field is missing in v1, not on the canvas ($kind)', (plan) => {
  const keyedBy = (field) => (pipeline) => withSetting(pipeline, 'key', ['field'], field);
  expect(() => played(keyedBy('gone')(v1), plan, keyedBy('k'))).toThrow(
    /^reprocess\.before: node "key".*"gone"/,
  );
});

it.each([
  { kind: 'kappa', at: 41_000 },
  { kind: 'savepoint', at: 5000 },
  { kind: 'lambda', every: '20s' },
])('a sink that v2 adds leaves the results of the other as they were: $kind', (plan) => {
  const tapped = ({ nodes, edges, ...pipeline }) => ({
    ...pipeline,
    nodes: [...nodes, { id: 'tap', type: 'sink' }],
    edges: [...edges, { from: 'win', to: 'tap' }],
  });
  const { rows } = played(windowed(rowsAt([1], [12], [25])), plan, tapped);
  expect(rows.filter(({ sink }) => sink === 'out').map(({ differs }) => differs)).toEqual([
    false,
    false,
    false,
  ]);
});
