import { describe, expect, it } from 'vitest';
import cardFraud from '../../../examples/card-fraud.tidemark.json';
import { without } from '../../graph/graph-edits';
import { crashAt } from '../../testing/faults';
import { fixesOf, rowsAt, sessions } from '../../testing/findings';
import { chain, rowsSource, runOf, windowed } from '../../testing/pipelines';
import { findingsOf } from '../findings';

const steady = rowsAt([1], [12], [23], [34]);

describe('fixes', () => {
  it('keep late rows, each at its measured cost', () => {
    const fixes = fixesOf(windowed(rowsAt([1], [12], [3, 13], [4, 13], [19], [30])), 'late-records');
    expect(fixes.map(({ title, gain }) => `${title} ${gain}`)).toEqual([
      'Watermark delay 0s → 3s keeps all 2 rows',
      'Allowed lateness 0s → 3s keeps all 2 rows',
      'Wire the late output to a sink saves 2 rows for review',
    ]);
    // The first of two windows now fires at 19 s, not 12 s.
    expect(fixes[0].cost).toMatch(/^results come 3.5s later/);
    expect(fixes[1].cost).toContain('2 more early or late panes');
  });

  it('say that results come later, even if none is left to measure that by', () => {
    const [{ title, cost }] = fixesOf(windowed(rowsAt([1], [12], [3, 13])), 'late-records');
    expect(title).toBe('Watermark delay 0s → 3s');
    expect(cost).toMatch(
      /^results come later, as the watermark ends 3s further behind and win gives none before the input ends;/,
    );
  });

  it('count the rows that reading in order of time keeps', () => {
    const newestFirst = windowed(rowsAt([45], [35], [25], [15]), {
      source: { arrivalTime: undefined },
      watermark: { emitEvery: 0 },
    });
    expect(fixesOf(newestFirst, 'file-order')[0].gain).toBe('keeps all 3 late rows');
  });

  // The delay that keeps the late row also holds the watermark short of rows that it had released.
  it.each([
    ['1 more window still waits', windowed(rowsAt([1], [12], [3, 13]))],
    ['2 more windows still wait', windowed(rowsAt([1], [2, 2, 'b'], [12], [3, 13]))],
    [
      '2 more rows still wait',
      chain([
        rowsSource(rowsAt([8], [12], [3, 13])),
        { type: 'watermark' },
        { type: 'keyBy', field: 'k' },
        { type: 'trailing', size: '5s', aggregates: [{ fn: 'count', as: 'n' }] },
        { type: 'sink' },
      ]),
    ],
  ])('say that %s', (cost, pipeline) => {
    expect(fixesOf(pipeline, 'late-records')[0].cost).toContain(`${cost} when the input ends`);
  });

  it.each([
    [
      'stalled-partition',
      windowed(rowsAt([1, 1, 'a', 0], [2, 2, 'a', 1], [15, 15, 'a', 0], [29, 29, 'a', 0], [45, 45, 'a', 0])),
    ],
    ['future-timestamp', windowed(rowsAt([1], [4000, 2], [3], [14]))],
    [
      'mixed-partitions',
      windowed(rowsAt([1, 1, 'a', 0], [25, 2, 'a', 1], [3, 3, 'a', 0]), {
        watermark: { perPartition: false },
      }),
    ],
    ['split-session', windowed(rowsAt([0], [12, 12, 'b'], [8, 13]), { window: sessions('10s') })],
    [
      'stale-rows',
      windowed(rowsAt([0], [5], [40]), {
        window: sessions('10s', { early: { count: 1 } }),
        sink: { delivery: 'idempotent' },
      }),
    ],
    ['no-watermark', without(windowed(steady), ['wm'])],
    ['processing-time-window', windowed(steady, { window: { time: 'processing' } })],
    ['unbounded-state', windowed(steady, { window: { window: { kind: 'global' } } })],
    ['duplicate-effects', windowed(steady, { run: { faults: [crashAt(15)] } })],
    [
      'duplicate-effects',
      windowed(steady, { sink: { delivery: 'webhook' }, run: { faults: [crashAt(15)] } }),
    ],
    ['lost-results', windowed(steady, { sink: { delivery: 'transactional' }, run: { end: 'hold' } })],
    ['lost-results', windowed(steady, { sink: { delivery: 'transactional', transactionTimeout: '5s' } })],
    ['no-replay', windowed(steady, { source: { replayable: false } })],
  ])('rid a pipeline of %s', (code, pipeline) => {
    const [fix] = fixesOf(pipeline, code);
    expect(findingsOf(runOf(fix.pipeline)).map((finding) => finding.code)).not.toContain(code);
  });
});

it('does not count the wait of early panes for a commit as a delay', () => {
  const early = fixesOf(cardFraud, 'quiet-stream').find(({ title }) => title.includes('early panes'));
  expect(early.cost).not.toContain('later');
});
