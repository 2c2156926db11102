import { describe, expect, it } from 'vitest';
import { plainText } from '../../base/sentence';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { crashAt } from '../../testing/faults';
import { rowsAt } from '../../testing/findings';
import { chain, rowsSource, runOf, twoSided, windowed } from '../../testing/pipelines';
import { findingsOf } from '../findings';
import { fixesFor } from '../fixes';
import { resultOf } from '../result';
import { explain, explainRow } from '.';
import { search } from './search';

const causesOf = ({ causes }) => causes.map(({ sentence }) => plainText(sentence));

describe('why', () => {
  const rows = rowsAt(
    [1, 1, 'a', 0],
    [2, 2, 'a', 1],
    [14, 14, 'a', 0],
    [12, 20, 'a', 1],
    [3, 21, 'a', 0],
    [35, 35, 'b', 0],
  );
  const run = runOf(windowed(rows, { run: { end: 'hold' } }));

  it('names the watermark that dropped a row, and the row that pushed it there', () => {
    const [dropped] = explainRow(run, run.node('in'), 4);
    expect(dropped.title).toBe('Row 5 was dropped as late');
    expect(causesOf(dropped)[0]).toBe(
      'At 00:00:20, row 4 (event time 00:00:12) moved partition 1, the slower one, and with it the watermark to 00:00:11.999.',
    );
  });

  it('names the partition that kept a window waiting, then and now', () => {
    const window = (entry) =>
      explain(run, { mark: { kind: 'entry', node: 'win', entry }, frame: run.frames.last });
    expect(causesOf(window(0))).toContain(
      'At 00:00:14, partition 0 had passed its end, but partition 1 kept it waiting 6s more.',
    );
    expect(plainText(window(1).verdict)).toContain('stands at 00:00:11.999, 8s short');
    expect(causesOf(window(1)).at(-1)).toMatch(
      /^Partition 1 holds the watermark back. It needs a row of 00:00:20 or later, and cannot go idle/,
    );
  });

  it('searches by row, key and time', () => {
    const titles = (text) => search(run, { node: 'win', text }).map(({ title }) => title);
    expect(titles('row 5')).toEqual(['Row 5 was dropped as late']);
    expect(titles('b')).toEqual(['Window 00:00:30–00:00:40 of k b', 'Row 6, 00:00:35']);
    expect(titles('00:00:14')).toEqual(['Window 00:00:10–00:00:20 of k a', 'Row 3, 00:00:14']);
  });
});

const figure = ({ figures }, name) => {
  const { value, note } = figures.find((each) => each.name === name);
  return [plainText([value]), note];
};
const lateFinding = (run) => findingsOf(run).find(({ code }) => code === 'late-records');

// The newest row is of 18.5 s. Less 5 s of lateness that is 13.5 s, which is 3.5 s past the end of the first window.
// Spark judges row 5 by the watermark of the batch before, which knew only the row of 18 s.
describe.each([
  { engine: 'spark', clock: 'Watermark', reading: '00:00:13', past: '3s' },
  { engine: 'kafka-streams', clock: 'Close time', reading: '00:00:13.500', past: '3.5s' },
])('a row past the allowed lateness, on $engine', ({ engine, clock, reading, past }) => {
  const rows = rowsAt([1], [17], [18, 25], [18.5, 35], [3, 45]);
  const run = runOf(windowed(rows, { window: { allowedLateness: '5s' }, run: { engine } }));

  it('has one limit everywhere, with the lateness counted once', () => {
    const [why] = explainRow(run, run.node('in'), 4);
    expect(plainText(why.verdict)).toContain(
      `${reading}, had already passed its window's limit of 00:00:10.`,
    );
    expect(figure(why, "Window's limit")[0]).toBe('00:00:10');
    expect(figure(why, clock)).toEqual([reading, `${past} past the limit`]);
    expect(why.causes.find(({ callout }) => callout?.kind === 'limit').callout.time).toBe(10_000);
    expect(lateFinding(run).message).toContain(`to ${reading}, ${past} past its limit`);
  });

  it('is offered fixes that keep it', () => {
    const fixes = finish(fixesFor(run, lateFinding(run), inlineLoader));
    const kept = fixes.map(({ pipeline }) => resultOf(runOf(pipeline))).filter(({ late }) => late.win === 0);
    expect(kept.length).toBeGreaterThan(0);
    for (const { sinks } of kept) expect(sinks.out[0].record).toMatchObject({ windowStart: 0, n: 2 });
  });
});

it("counts a row that Spark's dedupe drops in the summary too", () => {
  const rows = rowsAt([1, 1, 'a'], [17, 17, 'b'], [18, 25, 'c'], [18.5, 35, 'd'], [3, 45, 'e']);
  const nodes = [
    { type: 'watermark' },
    { type: 'keyBy', field: 'k' },
    { type: 'dedupe', ttl: '5s' },
    { type: 'sink' },
  ];
  const run = runOf(chain([rowsSource(rows), ...nodes], { engine: 'spark' }));
  const { late, sinks } = resultOf(run);
  expect(late).toEqual({ dedupe: 1 });
  expect(sinks.sink.map(({ record }) => record.k)).toEqual(['a', 'b', 'c', 'd']);
  expect(lateFinding(run)).toMatchObject({ node: 'dedupe', amount: 1 });
  expect(explainRow(run, run.node('in'), 4).map(({ title }) => title)).toEqual(['Row 5 was dropped as late']);
});

it('says that an enrichment dropped a row for want of a match, and not that it waits', () => {
  const orders = rowsAt([1, 1, 7], [2, 2, 7], [3, 3, 7], [20, 20, 7]);
  const people = rowsAt([0, 0, 'id=7'], [30, 30, 'id=7']);
  const run = runOf(twoSided(orders, people, { type: 'enrich', unmatched: 'drop' }, { end: 'hold' }));
  const [first] = explainRow(run, run.node('left'), 0);
  expect(first).toMatchObject({ end: 'unmatched', title: 'Row 1 of left found no match', onward: [] });
  expect(plainText(first.verdict)).toBe(
    'It was dropped at node for want of a match: the table never had a row for k 7.',
  );
  // The watermark stops 1 ms short of the last order.
  expect(explainRow(run, run.node('left'), 3)[0].end).toBe('waiting');
});

it('does not say that a window has not fired, if it did before the checkpoint that restored it', () => {
  const settings = {
    window: { allowedLateness: '1m' },
    run: { checkpointEvery: '5s', faults: [crashAt(17)] },
  };
  const run = runOf(windowed(rowsAt([1], [12], [19]), settings));
  const why = explain(run, { mark: { kind: 'entry', node: 'win', entry: 0 }, frame: run.frames.last });
  expect(why.title).toBe('Window 00:00:00–00:00:10 of k a fired on time');
  expect(figure(why, 'Fired')[0]).toBe('00:00:12');
});

describe('a row through a window, a filter and another window', () => {
  const window = (id, size, aggregate) => ({
    id,
    type: 'window',
    window: { kind: 'tumbling', size },
    aggregates: [aggregate],
  });
  // The small windows count 2, 1, 3 and 1. The filter passes the 2 and the 3, and row 7 ends the large window.
  const run = runOf(
    chain([
      rowsSource(rowsAt([1], [2], [11], [21], [22], [23], [31])),
      { type: 'watermark' },
      window('small', '10s', { fn: 'count', as: 'n' }),
      { type: 'filter', where: 'n >= 2' },
      window('large', '30s', { fn: 'sum', field: 'n', as: 'total' }),
      { type: 'sink' },
    ]),
  );
  const wayOf = (row) =>
    explainRow(run, run.node('in'), row)[0].onward.map(({ node, end, sentence }) => [
      node,
      end,
      plainText(sentence),
    ]);

  it('is followed to the sink', () => {
    expect(wayOf(0)).toEqual([
      ['filter', 'emitted', 'The pane of window 00:00:00–00:00:10 passed n >= 2.'],
      [
        'large',
        'emitted',
        expect.stringMatching(/opened window 00:00:00–00:00:30; .* at 00:00:31, with total = 5\.$/),
      ],
      ['sink', 'written', 'The pane of window 00:00:00–00:00:30 was written to sink.'],
    ]);
  });

  it('or to the filter that stopped its pane', () => {
    expect(wayOf(2)).toEqual([
      ['filter', 'filtered', 'The pane of window 00:00:10–00:00:20 did not pass n >= 2.'],
    ]);
  });
});

describe('why, where two things meet,', () => {
  const atOnce = { watermark: { emitEvery: 0 } };
  const last = (run, row) => explainRow(run, run.node('in'), row).at(-1);

  it('does not credit a move of the watermark to a row that came long before it', () => {
    const rows = rowsAt([1, 1, 'a', 0], [2, 2, 'a', 1], [12, 12, 'a', 0], [14, 20, 'a', 1], [3, 21, 'a', 0]);
    expect(causesOf(last(runOf(windowed(rows, atOnce)), 4))[0]).toBe(
      'At 00:00:20, partition 1 caught up, and the watermark moved to 00:00:11.999, where row 3 (event time 00:00:12) had put partition 0.',
    );
  });

  it('names the restart that let an old row open its window again', () => {
    const run = { checkpointEvery: '1s', faults: [crashAt(14.5)] };
    expect(causesOf(last(runOf(windowed(rowsAt([1], [12], [3, 20]), { ...atOnce, run })), 2))[0]).toBe(
      'Until the crash at 00:00:14.500 the watermark was 00:00:11.999, too far on for this window. A restart begins with no watermark.',
    );
  });

  it('says that a crash undid a drop, and offers no fix for it', () => {
    const run = runOf(windowed(rowsAt([12], [3, 13], [20]), { ...atOnce, run: { faults: [crashAt(14)] } }));
    expect(explainRow(run, run.node('in'), 1)[0]).toMatchObject({
      title: 'Row 2 was dropped as late, but a crash undid that',
      findings: [],
    });
  });

  it('says that a pane on the way was taken back', () => {
    const window = { allowedLateness: '1m', mode: 'retracting' };
    const run = runOf(windowed(rowsAt([1], [12], [3, 13]), { ...atOnce, window }));
    expect(plainText(last(run, 0).onward[0].sentence)).toMatch(
      /written to out\. It was taken back at 00:00:13\.$/,
    );
  });
});
