import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { attempt, BadInput } from '../../base/problem';
import { resultOf } from '../../insight/result';
import { OVERLAP } from '../../operator/windows/overlap';
import { boundedWatermark, disorderedRows, SEEDED } from '../../testing/arbitraries';
import { runOf, windowed } from '../../testing/pipelines';
import { run as runs } from '../../testing/random-pipelines';
import { outcomeAt } from '../../trace/reader/outcome';

const { wide } = OVERLAP;
afterEach(() => void (OVERLAP.wide = wide));

const oneOf = fc.constantFrom;
const AGGREGATES = [
  ...['count', 'sum', 'avg', 'min', 'max', 'first', 'last', 'countDistinct'].map((fn) => ({
    fn,
    field: 'v',
  })),
  ...[
    'SUM(v)',
    'SUM(CAST(v AS DECIMAL(9, 2)))',
    'AVG(CAST(v AS INT))',
    'MIN(v)',
    'MAX(v) FILTER (WHERE v > 1)',
    'MAX(k)',
  ].map((expression) => ({ fn: 'sql', expression })),
].map((aggregate, index) => ({ ...aggregate, as: `a${index}` }));
const window = fc.record(
  {
    window: oneOf(
      { kind: 'hopping', size: 20_000, slide: 1000 },
      { kind: 'hopping', size: 9500, slide: 700, offset: 300 },
      { kind: 'hopping', size: 4000, slide: 2000 },
      { kind: 'cumulating', size: 24_000, step: 1000, offset: -500 },
    ),
    aggregates: fc.subarray(AGGREGATES, { minLength: 1 }),
    allowedLateness: oneOf(0, 0, 3000),
    dialect: oneOf('classic', 'classic', 'sql'),
    mode: oneOf('accumulating', 'accumulating', 'discarding', 'retracting'),
    time: oneOf('event', 'event', 'processing'),
    cost: oneOf(0, 300),
  },
  { requiredKeys: ['window', 'aggregates'] },
);

/** The result, and all that the trace says of the window node, in terms that do not go by the order of its logs. */
function storyOf(pipeline) {
  const run = attempt(() => runOf(pipeline));
  if (run instanceof BadInput) return undefined;
  const reader = run.of(run.node('win'));
  const name = (id) => {
    const { key, start, end, opened, closed } = reader.entry(id);
    return `${key} ${start} ${end} ${opened} ${closed}`;
  };
  const upTo = (length) => Array.from({ length }, (_, index) => index);
  const scanned = [];
  reader.writes.scan((entry, frame) => scanned.push(`${name(entry)} at ${frame}`));
  return {
    result: resultOf(run),
    scanned: scanned.sort((a, b) => a.localeCompare(b)),
    panes: upTo(reader.firings.length).map((index) => reader.writes.members(reader.firing(index).write)),
    windows: upTo(reader.entries.length)
      .map((id) => {
        const frames = [reader.entry(id).opened, run.frames.last >> 1, run.frames.last];
        return `${name(id)}: ${frames.map((frame) => reader.membersAt(id, frame)).join('; ')}`;
      })
      .sort(),
    rows: upTo(reader.received.length).map((index) => {
      const reception = reader.reception(index);
      const { end, frame, result } = outcomeAt(run, reception);
      const windows = reader.writesOf(reception).map((write) => name(reader.writes.entry.at(write)));
      return [reception.fate, reader.latenessOf(index), end, result && frame, result?.record, windows.sort()];
    }),
  };
}

test('windows that take a row together give the result and the trace of those that take it one by one', () => {
  let compared = 0;
  fc.assert(
    fc.property(disorderedRows, boundedWatermark, window, runs, (rows, watermark, window, run) => {
      // Tenths, whose sum depends on their order.
      const events = rows.map((row) => ({ ...row, ts: row.ts + 20_000, at: row.at + 20_000, v: row.v / 10 }));
      const pipeline = windowed(events, { watermark, window, run });
      OVERLAP.wide = Infinity;
      const expected = storyOf(pipeline);
      OVERLAP.wide = 2;
      expect(storyOf(pipeline)).toEqual(expected);
      compared += Number(expected !== undefined);
    }),
    { ...SEEDED, numRuns: 200 },
  );
  expect(compared).toBeGreaterThan(60);
});

test.each(['2026-03-29T00:00:00Z', '2026-10-25T00:00:00Z'])(
  'so they do across the clock change of %s',
  (night) => {
    const events = Array.from({ length: 60 }, (_, n) => {
      const at = Date.parse(night) + (n - 15) * 240_000;
      return { ts: at - (n % 7) * 900_000, at, k: 'a' };
    });
    const shape = { kind: 'hopping', size: '2h', slide: '10m', timeZone: 'Europe/Berlin' };
    const pipeline = windowed(events, { window: { window: shape, dialect: 'sql' } });
    const together = storyOf(pipeline);
    OVERLAP.wide = Infinity;
    expect(together.panes.length).toBeGreaterThan(20);
    expect(together).toEqual(storyOf(pipeline));
  },
);

test('a day that slides by a minute takes a row without touching each of its windows', () => {
  const events = Array.from({ length: 80_000 }, (_, n) => ({
    ts: 1e12 + n * 1000,
    at: 1e12 + n * 1000,
    k: 'a',
  }));
  const run = runOf(windowed(events, { window: { window: { kind: 'hopping', size: '1d', slide: '1m' } } }));
  const { writes, firings } = run.of(run.node('win'));
  expect(writes.length).toBe(80_000 * 1440);
  expect(writes.frames.length).toBeLessThan(2 * 80_000);
  const counts = Array.from({ length: firings.length }, (_, at) => run.records.row(firings.record.at(at)).n);
  expect(counts.reduce((a, b) => a + b)).toBe(80_000 * 1440);
  expect(writes.members(firings.write.at(1000))).toHaveLength(counts[1000]);
});
