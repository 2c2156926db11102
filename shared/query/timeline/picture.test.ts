import { describe, expect, it } from 'vitest';
import { rowsAt } from '../../testing/findings';
import { chain, runOf, twoSided, windowed } from '../../testing/pipelines';
import { Fate } from '../../trace/decisions';
import { extentOf } from './extent';
import { pictureOf } from './picture';
import { editedSource } from './row-edits';

const pictured = (run, node, viewport = extentOf(run, node).usual) =>
  pictureOf(run, { node, lens: { ...viewport, width: 800, height: 400 } });

describe('the picture of a node', () => {
  it('has a box for the windows of all keys, amber while it takes late rows', () => {
    const run = runOf(
      windowed(rowsAt([1], [2, 2, 'b'], [12], [3, 13], [16]), {
        window: { allowedLateness: '5s' },
        run: { end: 'hold' },
      }),
    );
    const { boxes, bars } = pictured(run, 'win');
    expect(boxes).toMatchObject([
      { start: 0, openedAt: 1000, passedAt: 12_000, closedAt: 16_000 },
      { start: 10_000, closedAt: Infinity },
    ]);
    expect(bars.map(({ timing, tags }) => [timing, ...tags.map(({ text }) => text)])).toEqual([
      ['on-time', 'a 1', 'b 1'],
      ['late', 'a 2'],
    ]);
  });

  it('links a row to the version that it met', () => {
    const run = runOf(twoSided(rowsAt([5], [30]), rowsAt([1], [20]), { type: 'enrich' }));
    expect(pictured(run, 'node').links.map(({ ends }) => ends.map(({ time }) => time))).toEqual([
      [5000, 1000],
      [30_000, 20_000],
    ]);
  });

  it('shows every dropped row of a dense run, at every zoom', () => {
    const rows = Array.from({ length: 40_000 }, (_, index) => ({
      ts: index * 100 - (index % 9973 === 9972 ? 60_000 : 0),
      at: index * 100,
      k: index % 7,
    }));
    const run = runOf(windowed(rows));
    const whole = pictured(run, 'win');
    expect(whole.density).toBeDefined();
    expect(whole.dots.map(({ record }) => record)).toEqual([9972, 19_945, 29_918, 39_891]);
    const close = pictured(run, 'win', { event: [930_000, 1_000_000], processing: [990_000, 1_000_000] });
    expect(close.dots).toHaveLength(101);
    expect(close.dots.filter(({ fate }) => fate === Fate.Dropped)).toHaveLength(1);
  });

  it('leaves a row from the far future out of the first view', () => {
    const run = runOf(windowed(rowsAt([1], [2], [3], [4], [86_400, 5], [6], [7], [8], [9])));
    const { usual, whole } = extentOf(run, 'win');
    expect(usual.event[1]).toBeLessThan(20_000);
    expect(whole.event[1]).toBeGreaterThan(86_400_000);
  });
});

it('dragging a row upward gives arrival times to rows that had only an order', () => {
  const events = [{ ts: '2026-01-01T00:00:05Z' }, { ts: '2026-01-01T00:00:01Z' }];
  const run = runOf(chain([{ type: 'source', events, eventTime: 'ts' }, { type: 'sink' }]));
  expect(editedSource(run, { kind: 'move', record: 0, at: Date.UTC(2026, 0, 1, 0, 0, 9) })).toEqual({
    id: 'source',
    arrivalTime: 'at',
    events: [
      { ...events[0], at: '2026-01-01T00:00:09Z' },
      { ...events[1], at: '2026-01-01T00:00:05Z' },
    ],
  });
});
