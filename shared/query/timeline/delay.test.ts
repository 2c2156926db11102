import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { dropsAfter } from '../../insight/what-if/drops';
import { rowsAt } from '../../testing/findings';
import { runOf, twoSided, windowed } from '../../testing/pipelines';
import { Fate } from '../../trace/decisions';
import { betterViewOf } from './better-view';
import { eventTimesIn, extentOf } from './extent';
import { Extremes } from './extremes';
import { makerAt } from './lag';
import { pictureOf } from './picture';
import { projectionOf } from './projection';
import { filterFault } from './rows';
import { stepOf } from './step';
import { stripOf } from './strip';

const lensOn = (run, node, processing) => {
  const { delays } = extentOf(run, node);
  return { ...delays, processing: processing ?? delays.processing, width: 800, height: 300 };
};
const pictured = (run, { node = 'win', key, processing } = {}) =>
  pictureOf(run, { node, key, lens: lensOn(run, node, processing) });

/** A row each 100 ms, 50 to 249 ms late unless `delayOf` says otherwise. */
const steady = (length, delayOf = () => undefined) =>
  Array.from({ length }, (_, row) => {
    const at = 1_000_000 + row * 100;
    return { ts: at - (delayOf(row) ?? 50 + ((row * 37) % 200)), at, k: row % 7 };
  });
const eager = { delay: '1s', emitEvery: 0 };

describe("the watermark's lag", () => {
  it('rises with the clock, and falls at each step', () => {
    const run = runOf(
      windowed(rowsAt([8, 10], [19, 20], [25, 40]), { watermark: eager, run: { end: 'hold' } }),
    );
    const { lag } = pictured(run);
    const at = (time) => lag.filter((each) => each.at === time).map((each) => each.lag);
    expect(at(20_000).slice(0, 2)).toEqual([13_001, 2001]);
    expect(at(40_000).slice(0, 2)).toEqual([22_001, 16_001]);
    const ramp = lag.filter((each) => each.at > 20_000 && each.at < 40_000);
    expect(ramp.length).toBeGreaterThan(50);
    for (const each of ramp) expect(each.lag).toBeCloseTo(each.at - 17_999);
  });

  it('keeps a stall that is shorter than a pixel in its band', () => {
    const rows = steady(40_000).filter((_, row) => row < 20_000 || row >= 20_030);
    const { lag } = pictured(runOf(windowed(rows, { watermark: eager })));
    const newest = Math.max(...rows.slice(0, 20_000).map(({ ts }) => ts));
    const ended = rows.slice(20_000).find(({ ts }) => ts > newest).at;
    const peak = lag.filter(({ most }) => Number.isFinite(most)).sort((a, b) => b.most - a.most)[0];
    expect(lag.length).toBeLessThan(220);
    expect(peak.most).toBe(ended - (newest - 1001));
    expect(Math.abs(peak.at - ended)).toBeLessThan(4_000_000 / 200);
  });

  it('has no bound while a partition has had no row, and is absent without a watermark', () => {
    const rows = rowsAt([1, 1, 'a', 0], [5, 5, 'a', 0], [9, 9, 'a', 1], [12, 12, 'a', 0]);
    const run = runOf(windowed(rows, { watermark: eager }));
    const early = pictured(run).lag.filter(({ at }) => at < 9000);
    expect(new Set(early.map(({ lag }) => lag))).toEqual(new Set([Infinity]));
    expect(pictured(run, { node: 'in' }).lag).toEqual([]);
    expect(pictured(runOf(windowed(rows, { run: { engine: 'batch' } }))).lag).toEqual([]);
  });
});

describe('the rows of the Delay view', () => {
  const odd = { 12_345: 4000, 23_456: -60_000, 30_001: 90_000 };
  const run = runOf(
    windowed(
      steady(40_000, (row) => odd[row]),
      { watermark: { ...eager, maxAhead: '10s' } },
    ),
  );

  it('are thinned, but not the dropped one, the straggler that was taken, nor the early one', () => {
    const { dots, density, summary } = pictured(run);
    expect(density.record.length).toBeLessThan(8000);
    expect([...density.record]).toEqual(expect.arrayContaining([12_345, 23_456]));
    expect(dots.map(({ record, fate }) => [record, fate])).toEqual([[30_001, Fate.Dropped]]);
    expect(summary).toMatchObject({ receptions: 40_000, lost: 1, delays: { sampled: true } });
    expect(density.rows.reduce((sum, rows) => sum + rows) / 40_000).toBeCloseTo(1, 1);
  });

  it('all have a place in the frame, the later the higher', () => {
    const { y } = projectionOf(lensOn(run, 'win'));
    const heights = [90_000, 4000, 249, 50, 0, -60_000].map((delay) => y(0, delay));
    expect(heights).toEqual(heights.toSorted((a, b) => a - b));
    expect(Math.min(...heights)).toBeGreaterThan(0);
    expect(Math.max(...heights)).toBeLessThan(300);
    expect(y(0, 900) - y(0, 9000)).toBeCloseTo(y(0, 9000) - y(0, 90_000), 0);
  });

  it('are summed up exactly when few are in view', () => {
    const { dots, summary } = pictured(run, { processing: [1_000_000, 1_019_900] });
    expect(dots).toHaveLength(200);
    expect(summary).toMatchObject({
      receptions: 200,
      lost: 0,
      delays: { median: 149, p99: 247, sampled: false },
    });
  });

  it('keep a lone dropped row beside a flood of them', () => {
    const flooded = runOf(
      windowed(
        steady(30_000, (row) =>
          (row > 100 && row < 20_000 && row % 2) || row === 29_000 ? 60_000 : undefined,
        ),
      ),
    );
    const { dots } = pictured(flooded);
    expect(dots.length).toBeLessThan(300);
    expect(dots.map(({ record }) => record)).toContain(29_000);
  });

  it('are counted by the strip', () => {
    const strip = stripOf(run, { node: 'win', processing: [1_000_000, 5_000_000], slots: 4 });
    expect(strip).toEqual({
      rows: [10_000, 10_000, 10_000, 10_000],
      late: [0, 0, 0, 0],
      lost: [0, 0, 0, 1],
      crashes: [0, 0, 0, 0],
    });
  });
});

it('counts a row once that is dropped again after a crash, and marks the checkpoint that was restored', () => {
  const rows = rowsAt([1], [15], [2, 16], [25], [26], [40]);
  const run = runOf(
    windowed(rows, {
      watermark: eager,
      run: { checkpointEvery: '14s', faults: [{ kind: 'crash', at: 20_000, downFor: '1s' }] },
    }),
  );
  const { dots, summary, rules } = pictured(run);
  expect(dots.filter(({ fate }) => fate === Fate.Dropped).map(({ undone }) => undone)).toEqual([true, false]);
  expect(summary.lost).toBe(1);
  expect(rules.filter(({ restored }) => restored).map(({ at }) => at)).toEqual([14_000]);
});

it('does not take the rows that a restart reads again for late ones, nor a watermark node for one that lost none', () => {
  const run = runOf(
    windowed(steady(2000), { run: { faults: [{ kind: 'crash', at: 1_150_000, downFor: '1s' }] } }),
  );
  expect(pictured(run).summary).toMatchObject({ receptions: expect.closeTo(3500, -1), lost: 0 });
  expect(pictured(run).summary.delays.p99).toBeLessThan(250);
  expect(pictured(run, { node: 'wm' }).summary.lost).toBeUndefined();
});

it('counts the delays of rows that were still queued at a crash', () => {
  const rows = steady(2000, (row) => (row < 900 ? 100 : 5000));
  const pipeline = windowed(rows, { run: { faults: [{ kind: 'crash', at: 1_199_950, downFor: '1s' }] } });
  pipeline.nodes.find(({ id }) => id === 'key').cost = '200ms';
  expect(pictured(runOf(pipeline)).summary.delays).toEqual({ median: 5000, p99: 5000, sampled: false });
});

it('marks a lane wherever it has rows, however few beside the others, and nowhere else', () => {
  const isSilent = (row) => row >= 20_000 && row < 30_000;
  const partitionOf = (row) => (row % 400 === 0 ? 2 : isSilent(row) ? 0 : row % 2);
  const rows = steady(40_000).map((each, row) => ({ ...each, p: partitionOf(row) }));
  const run = runOf(windowed(rows, { source: { partition: 'p' }, watermark: { delay: '1s' } }));
  const { laneSpots } = pictureOf(run, { node: 'win', lens: lensOn(run, 'win'), lanes: [0, 1, 2] });
  const twentieths = (spots) => [...new Set(spots.map(({ at }) => Math.floor((at - 1_000_000) / 200_000)))];
  for (const lane of [0, 1, 2])
    expect(twentieths(laneSpots[lane])).toEqual(twentieths(rows.filter(({ p }) => p === lane)));
  expect(laneSpots[2]).toHaveLength(100);
});

it('counts the panes of a crowd, without those that take one back', () => {
  const rows = Array.from({ length: 4000 }, (_, row) => ({ ts: row * 10_000, at: row * 10_000, k: 'a' }));
  const run = runOf(
    windowed([...rows, { ...rows[3990], at: 39_995_000 }], {
      watermark: eager,
      window: { mode: 'retracting', allowedLateness: '1h' },
    }),
  );
  expect(pictured(run).panes).toBe(4001);
  expect(pictured(run).bars.length).toBeLessThan(500);
});

it('finds the few rows that lie far off the diagonal of a long run', () => {
  const run = runOf(windowed(steady(20_000, (row) => (row % 9999 === 9998 ? 5_000_000 : undefined))));
  const lens = { event: [-4e6, 0], processing: [1e6, 3e6], width: 800, height: 300 };
  const { dots, density } = pictureOf(run, { node: 'wm', lens });
  expect([dots.map(({ record }) => record), density]).toEqual([[9998, 19_997], undefined]);
});

it('spreads out the rows of a clock that is an hour ahead', () => {
  const run = runOf(windowed(steady(2000, (row) => -3_600_000 + (row % 200))));
  const { y } = projectionOf(lensOn(run, 'win'));
  expect(y(0, -3_600_000) - y(0, -3_599_801)).toBeGreaterThan(150);
});

it("gives a row's delay at its source on every engine, and its wait for a batch apart", () => {
  const [flink, spark] = ['flink', 'spark'].map(
    (engine) => pictured(runOf(windowed(steady(2000), { run: { engine, every: '10s' } }))).summary,
  );
  expect([flink.delays.median, flink.here.median, spark.delays.median]).toEqual([149, 149, 149]);
  expect(spark.here.median / 1000).toBeCloseTo(5, 0);
});

it('leaves out of a trial the drops on branches that the watermark does not feed', () => {
  const rows = rowsAt([20], [1, 21]);
  const pipeline = twoSided(rows, rows, { type: 'union' });
  const count = (id) => ({ ...windowed([]).nodes[3], id });
  pipeline.nodes.splice(
    -2,
    2,
    count('a'),
    count('b'),
    { id: 'out', type: 'sink' },
    { id: 'other', type: 'sink' },
  );
  pipeline.edges = pipeline.edges.filter(({ from, to }) => from !== 'node' && to !== 'node');
  for (const [from, to] of [
    ['left-key', 'a'],
    ['a', 'out'],
    ['right-key', 'b'],
    ['b', 'other'],
  ])
    pipeline.edges.push({ from, to });
  expect(finish(dropsAfter({ loader: inlineLoader }, { pipeline, node: 'right-wm' })).drops).toEqual([
    { id: 'b', name: 'b', rows: 1, diverted: false },
  ]);
});

it('filters by key only where rows have keys', () => {
  const run = runOf(windowed(rowsAt([1], [2, 2, 'ab'], [3])));
  expect(['in', 'wm', 'win'].map((node) => pictured(run, { node, key: 'a' }).dots.length)).toEqual([3, 3, 2]);
  expect(filterFault(run, { node: 'wm', key: 'a' })).toBe('unkeyed');
  expect(filterFault(run, { node: 'win', key: 'a' })).toBeUndefined();
  expect(filterFault(run, { node: 'win', key: 'b' })).toBe('absent');
});

it.each([
  ['few rows', steady(100), 'two-clocks'],
  ['delays that are tiny beside the span', steady(2000), 'delay'],
  ['a few far stragglers', steady(2000, (row) => (row % 100 === 0 ? 500_000 : undefined)), 'delay'],
  ['a steady offset between the clocks', steady(2000, () => 3_600_000), 'delay'],
  ['delays as long as the span', steady(2000, (row) => (row * 7919) % 150_000), 'two-clocks'],
])('a run with %s opens in the view that says more', (_, rows, view) => {
  expect(betterViewOf(runOf(windowed(rows)))).toBe(view);
});

it('finds the event times of a stretch, and of a step, when they are far from the clock', () => {
  const run = runOf(windowed(steady(1000, (row) => 900_000 - row * 500)));
  const [from, to] = eventTimesIn(run, { node: 'win', processing: [1_050_000, 1_060_000] });
  expect(from).toBeLessThanOrEqual(400_000);
  expect(to).toBeGreaterThanOrEqual(460_000);
  expect(to - from).toBeLessThan(80_000);
  const frame = run.of(run.node('win')).received.frame.at(500);
  expect(stepOf(run, { node: 'win', frame })).toEqual({ frame, at: 1_050_000, time: 400_000, isRow: true });
});

it('offers the delay of the input that holds the watermark, and none of a perfect one', () => {
  const run = runOf(
    twoSided(rowsAt([1], [2], [30]), rowsAt([1], [20], [21]), { type: 'join', lower: 0, upper: '1s' }),
  );
  expect([25_000, 15_000].map((at) => makerAt(run, { node: 'node', at }).node)).toEqual([
    'left-wm',
    'right-wm',
  ]);
  expect(makerAt(run, { node: 'node', at: 25_000 }).others).toEqual(['right-wm']);
  expect(makerAt(run, { node: 'left-key', at: 25_000 }).others).toEqual([]);
  const perfect = runOf(windowed(rowsAt([1], [2]), { watermark: { strategy: 'perfect' } }));
  expect(makerAt(perfect, { node: 'win', at: 2000 })).toBeUndefined();
});

it.each([
  ['left-wm', 'right-wm'],
  ['right-wm', 'left-wm'],
])("offers on Spark the delay that the query's watermark goes by, of %s", (slow, other) => {
  const pipeline = twoSided(
    steady(600),
    steady(600),
    { type: 'join', lower: 0, upper: 0 },
    { engine: 'spark' },
  );
  pipeline.nodes.find(({ id }) => id === slow).delay = '20s';
  expect(makerAt(runOf(pipeline), { node: 'node', at: 1_050_000 })).toMatchObject({
    node: slow,
    others: [other],
  });
});

it('tells in a trial of a record that misses its match without being dropped', () => {
  const [left, right] = [rowsAt([1], [30], [31]), rowsAt([29], [1, 40])];
  const tried = (delay) => {
    const pipeline = twoSided(left, right, { type: 'join', lower: 0, upper: 0 }, { engine: 'kafka-streams' });
    for (const node of pipeline.nodes) if (node.type === 'watermark') node.delay = delay;
    return finish(dropsAfter({ loader: inlineLoader }, { pipeline, node: 'left-wm' }));
  };
  expect(tried('0s')).toEqual({ drops: [], misses: [{ name: 'node', records: 1, what: 'a match' }] });
  expect(tried('1m')).toEqual({ drops: [], misses: [] });
});

it('tries a delay with the count that the rule of lateness gives', () => {
  const rows = steady(3000, (row) => (row * 7919) % 9000);
  const counts = [0, 2000, 5000, 9000].map((delay) => {
    let newest = -Infinity;
    const late = rows.filter(({ ts }) => {
      const isLate = Math.floor(ts / 10_000) * 10_000 + 9999 <= newest - delay - 1;
      newest = Math.max(newest, ts);
      return isLate;
    });
    const pipeline = windowed(rows, { watermark: { delay, emitEvery: 0 } });
    expect(finish(dropsAfter({ loader: inlineLoader }, { pipeline, node: 'wm' })).drops).toEqual(
      late.length ? [{ id: 'win', name: 'win', rows: late.length, diverted: false }] : [],
    );
    return late.length;
  });
  expect(new Set(counts).size).toBe(4);
});

it('finds the extremes of any stretch as a plain scan does', () => {
  const values = fc.array(fc.oneof(fc.integer(), fc.constantFrom(NaN, Infinity)), {
    maxLength: 300,
    size: 'max',
  });
  fc.assert(
    fc.property(values, fc.nat(300), fc.nat(300), (series, a, b) => {
      const range = [Math.min(a, b, series.length), Math.min(Math.max(a, b), series.length)];
      const finite = series.slice(...range).filter(Number.isFinite);
      const { least, most, leastAt, mostAt } = new Extremes(series.length, (index) => series[index]).within(
        range,
      );
      expect([least, most]).toEqual([Math.min(...finite), Math.max(...finite)]);
      expect([series[leastAt] ?? Infinity, series[mostAt] ?? -Infinity]).toEqual([least, most]);
    }),
    { seed: 15 },
  );
});
