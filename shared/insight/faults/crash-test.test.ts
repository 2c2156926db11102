import { describe, expect, it } from 'vitest';
import { plainText } from '../../base/sentence';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { narrate } from '../../query/narration';
import { crashAt } from '../../testing/faults';
import { findingIn, rowsAt, sessions } from '../../testing/findings';
import { chain, resultFor, rowsSource, runOf, windowed } from '../../testing/pipelines';
import { crashTest } from './crash-test';
import { describeTrial, describeUnharmed, harmsTo } from './crash-test-words';
import { HARMS } from './differences';
import { withFaults } from './faults';
import { surprisesAt } from './sink-notes';

const tested = (pipeline, options = {}) => finish(crashTest(inlineLoader, { pipeline, ...options }));
const harmsOf = ({ sinks: { out } }) => HARMS.filter((harm) => out[harm].crashes > 0);
const rows = rowsAt([1], [2], [12], [25], [41]);
const run = { checkpointEvery: '20s' };
const HARMS_BY_SINK = [
  [{ delivery: 'append' }, ['repeated']],
  [{ delivery: 'webhook' }, ['repeated']],
  [{ delivery: 'webhook', idFields: ['k', 'windowStart'] }, []],
  [{ delivery: 'idempotent' }, []],
  [{ delivery: 'transactional' }, []],
  [{ delivery: 'transactional', readUncommitted: true }, ['repeated']],
];

describe('crash everywhere', () => {
  it.each(HARMS_BY_SINK)('%o comes to %o', (sink, harms) => {
    expect(harmsOf(tested(windowed(rows, { sink, run })))).toEqual(harms);
  });

  it('finds what a source that cannot rewind loses', () => {
    expect(
      harmsOf(
        tested(windowed(rows, { source: { replayable: false }, sink: { delivery: 'transactional' }, run })),
      ),
    ).toContain('lost');
  });

  it('finds that a backlog merges two sessions', () => {
    // Live, the first session is gone when the row at 8 s comes, so it starts another.
    const pipeline = windowed(rowsAt([0], [12, 12, 'b'], [8, 13], [40]), {
      window: sessions('10s'),
      sink: { delivery: 'transactional' },
    });
    const { changed } = tested(pipeline).sinks.out;
    expect(changed.first.message).toContain('gives way to the pane of session 00:00:00–00:00:18');
  });

  it('does not vouch for a webhook whose calls all share an instant with a checkpoint', () => {
    const report = tested(windowed(rowsAt([1], [2]), { sink: { delivery: 'webhook' } }));
    expect(harmsOf(report)).toEqual([]);
    expect(describeUnharmed(report.sinks.out)).toContain('That does not make it safe');
  });

  it('says when it tries a sample', () => {
    const report = tested(windowed(rows, { run }), { crashes: 2 });
    expect(describeTrial(report)).toMatch(/^Tried 2 crashes.*a sample/);
  });
});

describe.each([
  { engine: 'spark' },
  { engine: 'spark', batchCost: '2s' },
  { engine: 'batch' },
  { engine: 'batch', every: '10s', scope: 'interval' },
  { engine: 'batch', every: '20s' },
])('between the writes and the commit of %o', (batched) => {
  it.each(HARMS_BY_SINK)('%o comes to %o', (sink, harms) => {
    expect(harmsOf(tested(windowed(rowsAt([1], [2], [12], [25], [44]), { sink, run: batched })))).toEqual(
      harms,
    );
  });

  it('gives a fault that replays the harm', () => {
    const pipeline = windowed(rowsAt([1], [2]), { sink: { delivery: 'webhook' }, run: batched });
    const { fault, frame } = tested(pipeline).sinks.out.repeated.first;
    const replay = withFaults(pipeline, [fault]);
    expect(resultFor(replay).sinks.out.map(({ record }) => record.n)).toEqual([2, 2]);
    const replayed = runOf(replay);
    expect(frame).toBe(replayed.of(replayed.node('out')).received.frame.at(1));
    expect(plainText(narrate(replayed, replayed.attempts[0].crashed))).toBe(
      'The job crashed in batch 1, after 1 write but before its commit, so the batch must run again.',
    );
  });
});

it('a sample does not miss the one batch that writes', () => {
  const many = rowsAt(...Array.from({ length: 100 }, (_, second) => [second + 1]));
  const pipeline = windowed(many, {
    window: { window: { kind: 'tumbling', size: '1h' } },
    run: { engine: 'spark', every: '1s' },
  });
  expect(harmsOf(tested(pipeline, { crashes: 3 }))).toEqual(['repeated']);
});

it('a run of a batch job that an outage delays or skips repeats and loses no row', () => {
  const pipeline = chain([rowsSource(rows), { id: 'out', type: 'sink', delivery: 'transactional' }], {
    engine: 'batch',
    every: '10s',
  });
  expect(harmsOf(tested(pipeline, { downFor: 15_000 }))).toEqual([]);
});

describe('sums', () => {
  const summing = (id, size, field) => ({
    id,
    type: 'window',
    window: { kind: 'tumbling', size },
    aggregates: [{ fn: 'sum', field, as: 'total' }],
  });
  const summed = (events, sink, ...windows) =>
    chain([
      rowsSource(events),
      { type: 'watermark' },
      { type: 'keyBy', field: 'k' },
      ...windows,
      { id: 'out', type: 'sink', ...sink },
    ]);
  const totals = (pipeline) => resultFor(pipeline).sinks.out.map(({ record }) => record.total);

  // After a backlog one branch fires all its windows before the other, so the last node adds them in another order.
  const amounts = Array.from({ length: 14 }, (_, i) => ({
    ts: i * 5000,
    at: i * 5000,
    k: 'abc'[i % 3],
    v: (i * 1237 + 1) / 100,
  }));
  function rollUp(sink) {
    const pipeline = summed(
      amounts,
      sink,
      summing('small', '5s', 'v'),
      { type: 'union' },
      summing('large', '1m', 'total'),
    );
    pipeline.nodes.push(summing('medium', '10s', 'v'));
    pipeline.edges.push({ from: 'keyBy', to: 'medium' }, { from: 'medium', to: 'union' });
    return pipeline;
  }

  it('in another order are the same result', () => {
    const pipeline = rollUp({ delivery: 'transactional' });
    expect(totals(withFaults(pipeline, [crashAt(54.999)]))).not.toEqual(totals(pipeline));
    expect(harmsOf(tested(pipeline))).toEqual([]);
    expect(harmsOf(tested(rollUp({ delivery: 'append' })))).toEqual(['repeated']);
  });

  it('that differ are shown with digits that differ', () => {
    // The small row is late, unless it is in a backlog.
    const events = rowsAt([1], [12], [2, 13], [14]).map((row, i) => ({
      ...row,
      v: [1003.77, 1, 0.00001, 1][i],
    }));
    const { changed } = tested(summed(events, { delivery: 'transactional' }, summing('win', '10s', 'v')))
      .sinks.out;
    expect(changed.first.message).toContain('has total = 1003.77001 in place of total = 1003.77.');
  });
});

describe('a second showing with other values', () => {
  // The last row but one is late, unless a restart has just forgotten the watermark.
  const events = rowsAt([1], [2], [3], [12, 12, 'b'], [4, 31], [45, 45, 'b']);
  const reopening = (delivery) => windowed(events, { sink: { delivery }, run: { checkpointEvery: '10s' } });
  const harmIn = (pipeline) => {
    const { sinks, tried } = tested(pipeline);
    return harmsTo(sinks.out, tried).find(({ headline }) => headline.includes('repeat'));
  };

  it('is not passed off as a copy, and has its cause', () => {
    const { headline, message } = harmIn(reopening('transactional'));
    expect(headline).toMatch(/repeats? 1 result, but with other values$/);
    expect(message).toMatch(/shows again with n = 1 in place of n = 3\. That window had been removed, but/);
  });

  it('is the example among true copies, which still count', () => {
    const { headline, message } = harmIn(reopening('append'));
    expect(headline).toMatch(/, and in \d+ of those crashes a repeat has other values$/);
    expect(message).toContain('in place of n = 3');
    const { crashes, otherValues } = tested(reopening('append')).sinks.out.repeated;
    expect(crashes).toBeGreaterThan(otherValues.crashes);
  });

  it('is told by the replay of that crash too', () => {
    const pipeline = reopening('transactional');
    const replay = withFaults(pipeline, [harmIn(pipeline).fault]);
    expect(findingIn(replay, 'reopened-window')).toBeDefined();
    expect(findingIn(replay, 'duplicate-effects').message).toMatch(/, with n = 1 in place of n = 3\.$/);
    const ran = runOf(replay);
    expect(plainText(surprisesAt(ran, ran.node('out'), ran.frames.last)[0])).toContain(
      'but with other values',
    );
  });

  it('is not claimed of a copy', () => {
    const { headline, message } = harmIn(windowed(rows, { run }));
    expect(headline).toMatch(/results?$/);
    expect(message).toMatch(/shows again\.$/);
  });
});
