import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { withSetting } from '../../schema/edits';
import { disorderedRows, firing, hopping, SEEDED, session, tumbling } from '../../testing/arbitraries';
import { rowsAt, sessions } from '../../testing/findings';
import { runOf, windowed } from '../../testing/pipelines';
import { sweep } from './sweep';
import { batchVersion, verdictsOf } from './true-answer';

const verdicts = (pipeline) => verdictsOf(runOf(pipeline), runOf(batchVersion(pipeline)));
const summary = (pipeline) =>
  verdicts(pipeline).map(({ truth, results, status }) => [
    truth?.values[0],
    results.map(({ values }) => values[0]),
    status,
  ]);

describe('the true answer', () => {
  it('shows the row that a window missed, a window that is missing and one that is open', () => {
    const pipeline = windowed(rowsAt([1], [25], [2, 26], [15, 27]), { run: { end: 'hold' } });
    expect(summary(pipeline)).toEqual([
      [2, [1], 'wrong'],
      [1, [], 'wrong'],
      [1, [], 'open'],
    ]);
  });

  it('matches sessions by overlap', () => {
    const split = windowed(rowsAt([0], [12, 12, 'b'], [8, 13]), { window: sessions('10s') });
    expect(summary(split)[0]).toEqual([2, [1, 1], 'wrong']);
  });

  it('equals every run that keeps all its rows, whatever its panes', () => {
    const job = fc.record({
      rows: disorderedRows,
      shape: fc.oneof(tumbling, hopping, session),
      mode: fc.constantFrom('accumulating', 'discarding', 'retracting'),
      firing,
    });
    fc.assert(
      fc.property(job, ({ rows, shape, mode, firing: { early } }) => {
        const found = verdicts(
          windowed(rows, { window: { window: shape, mode, early, allowedLateness: '1m' } }),
        );
        expect(found.length).toBeGreaterThan(0);
        expect(found.filter(({ status }) => status !== 'right')).toEqual([]);
      }),
      SEEDED,
    );
  });
});

describe('a sweep', () => {
  const pipeline = windowed(rowsAt([1], [12], [3, 13], [16], [4, 17], [30]));
  const delay = { node: 'wm', path: ['delay'], values: [0, '3s', '7s'] };

  it('trades dropped rows against latency', () => {
    const points = finish(sweep({ loader: inlineLoader }, { pipeline, axes: [delay] }));
    // The first window fires on the rows of 12 s, 16 s and 30 s, and the second on that of 30 s.
    expect(points).toMatchObject([
      { value: 0, late: 2, wrongWindows: 1, latency: 6000 },
      { value: '3s', late: 1, wrongWindows: 1, latency: 8000 },
      { value: '7s', late: 0, wrongWindows: 0, latency: 15_000 },
    ]);
  });

  it('adds up panes that discard, which a run for results only cannot', () => {
    const discarding = withSetting(pipeline, 'win', ['mode'], 'discarding');
    const axes = [{ node: 'win', path: ['allowedLateness'], values: [0, '1m'] }];
    expect(finish(sweep({ loader: inlineLoader }, { pipeline: discarding, axes }))).toMatchObject([
      { late: 2, wrongWindows: 1 },
      { late: 0, wrongWindows: 0 },
    ]);
  });

  it('tries every pair of two settings', () => {
    const axes = [
      { ...delay, values: [0, '3s'] },
      { node: 'win', path: ['allowedLateness'], values: [0, '4s'] },
    ];
    const points = finish(sweep({ loader: inlineLoader }, { pipeline, axes }));
    expect(points.map(({ late }) => late)).toEqual([2, 1, 1, 0]);
  });
});

it('a sweep of more than 400 runs is refused before the first', () => {
  const axis = (node, path, length) => ({ node, path, values: Array.from({ length }, (_, value) => value) });
  const axes = [axis('wm', ['delay'], 21), axis('win', ['allowedLateness'], 20)];
  const work = sweep({ loader: inlineLoader }, { pipeline: windowed([]), axes });
  expect(() => work.next()).toThrow('That is 420 runs, and a sweep makes 400 at most.');
});
