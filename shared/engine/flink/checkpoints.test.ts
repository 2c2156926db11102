import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { plainText } from '../../base/sentence';
import { checkpointOf } from '../../insight/faults/checkpoints';
import { resultOf } from '../../insight/result';
import { narrate } from '../../query/narration';
import { disorderedRows, SEEDED } from '../../testing/arbitraries';
import { crashAt, direct, rowsAt } from '../../testing/faults';
import { chain, resultFor, rowsSource, runOf, twoSided, windowed } from '../../testing/pipelines';
import { refusal } from '../../testing/sources';
import { LoopWatch } from './loop-watch';

// The rules are those of Flink 2.2 on a local cluster, with a slow map behind a keyBy. The times are worked out from them.

/** So many rows at second 1, for a sink that takes a second over each. */
const burst = (rows, run, sink = {}, source = {}) =>
  direct(rowsAt(...Array(rows).fill(1)), { cost: '1s', ...sink }, run, source);
const seconds = (run, frame) => run.frames.at.at(frame) / 1000;
const history = (run) =>
  run.checkpoints.map(
    ({ started, ended, outcome }) => `${seconds(run, started)}–${seconds(run, ended)} ${outcome}`,
  );
const restarts = (run) => run.attempts.slice(1).map(({ started }) => seconds(run, started));
const said = (run, frame) => plainText(narrate(run, frame));

describe('a trigger that finds no room', () => {
  test('waits, and runs with the others that waited when the checkpoint completes', () => {
    const run = runOf(direct(rowsAt(1, 1, 1, 1, 1, 1, 9), { cost: '1s' }, { checkpointEvery: '2s' }));
    // Those of seconds 4 and 6 wait until the queue is empty, at 7.
    expect(history(run).slice(0, 4)).toEqual([
      '2–7 complete',
      '7–7 complete',
      '7–7 complete',
      '8–8 complete',
    ]);
  });

  test.each([
    [1, [2, 7, 12]],
    [2, [2, 4, 7, 9, 12, 14]],
  ])('runs when one of the %i under way times out', (concurrentCheckpoints, starts) => {
    const settings = { checkpointEvery: '2s', checkpointTimeout: '5s', tolerableFailures: 99 };
    const run = runOf(burst(30, { ...settings, concurrentCheckpoints }));
    expect(run.checkpoints.slice(0, starts.length).map(({ started }) => seconds(run, started))).toEqual(
      starts,
    );
  });
});

describe('a timeout', () => {
  const timing = { checkpointEvery: '10s', checkpointTimeout: '3s' };

  test.each([
    [0, 13],
    [2, 33],
  ])('restarts the job when it is one more than the %i tolerated', (tolerableFailures, second) => {
    expect(restarts(runOf(burst(60, { ...timing, tolerableFailures })))[0]).toBe(second);
  });

  test('counts across a crash, but not across a complete checkpoint', () => {
    const run = { ...timing, tolerableFailures: 1 };
    expect(restarts(runOf(burst(60, { ...run, faults: [crashAt(15)] }))).slice(0, 2)).toEqual([16, 23]);
    const twoBursts = rowsAt(...Array(6).fill(9), ...Array(6).fill(29));
    expect(resultFor(direct(twoBursts, { cost: '1s' }, run)).metrics.checkpoints).toMatchObject({
      timedOut: 2,
      restarts: 0,
    });
  });

  test('goes back to the last complete checkpoint, and is told as no crash', () => {
    const rows = rowsAt(1, ...Array(6).fill(19));
    const run = runOf(direct(rows, { cost: '1s', delivery: 'transactional' }, timing));
    const [{ crashed }, { started }] = run.attempts;
    expect(said(run, crashed)).toBe(
      'Checkpoint 2 failed and no failed checkpoint is tolerated, so Flink stopped the job to restart it; it lost all that it did since checkpoint 1, at 00:00:10; out aborted 4 writes.',
    );
    expect(said(run, started)).toMatch(
      /^The job restarted for the failed checkpoint, .* from checkpoint 1\.$/,
    );
    expect(plainText(checkpointOf(run, 1).verdict)).toContain('That restarted the job');
    const { sinks, metrics } = resultOf(run);
    expect(sinks.out).toHaveLength(7);
    expect(metrics).toMatchObject({ crashes: 0, recordsRead: 13, checkpoints: { restarts: 1 } });
  });

  test('does not give a source that cannot rewind the rows of that instant again', () => {
    const rows = rowsAt(...Array(6).fill(9), 13, 14);
    expect(runOf(direct(rows, { cost: '1s' }, timing, { replayable: false })).recordsRead).toBe(8);
  });

  test.each([undefined, '1h'])(
    'never comes to the last checkpoint, with an interval of %s',
    (checkpointEvery) => {
      const run = runOf(burst(30, { checkpointEvery, checkpointTimeout: '3s' }));
      expect(history(run)).toEqual(['31–31 complete']);
    },
  );
});

describe('a restart loop', () => {
  const timing = { checkpointEvery: '10s', checkpointTimeout: '3s' };

  test.each(['drain', 'hold'])('ends a run under %s at a timeout, with its verdict', (end) => {
    const run = runOf(burst(30, { ...timing, end }));
    expect(restarts(run)).toEqual([13, 23]);
    expect(said(run, run.frames.last)).toBe(
      'Checkpoint 3 timed out after 3s, with its barrier still queued before out; the run ends here, in a restart loop: 2 restarts in a row got the job no further, and it would go on so for ever.',
    );
  });

  test('is not declared while a restart with more subtasks is still to come', () => {
    const rows = Array.from({ length: 16 }, (_, k) => ({ ts: 1000, at: 1000, k }));
    const run = { ...timing, faults: [crashAt(95, 0, { parallelism: 16 })] };
    const { sinks, metrics } = resultFor(windowed(rows, { window: { cost: '1s' }, run }));
    expect(metrics).toMatchObject({ crashes: 1, checkpoints: { restarts: 9, restartLoop: false } });
    expect(sinks.out).toHaveLength(16);
  });

  test('is not called endless where the clock has a say', () => {
    const window = { cost: '1s', time: 'processing' };
    const run = runOf(windowed(rowsAt(...Array(30).fill(1)), { window, run: timing }));
    expect(run.loop).toEqual({ restarts: 50, endless: false });
    expect(said(run, run.frames.last)).toContain('cannot tell whether it would ever get out');
  });

  test('ends though each restart completes a checkpoint that saves nothing new', () => {
    // The restart falls on a barrier, which leaves before the source has spent its cost on a row.
    const run = runOf(burst(60, { checkpointEvery: '5s', checkpointTimeout: '5s' }, {}, { cost: 1 }));
    expect(run.loop).toBeDefined();
  });

  test('is called endless only if it does go on when it is left to', () => {
    const job = fc.record({
      rows: disorderedRows,
      cost: fc.integer({ min: 500, max: 4000 }),
      emitEvery: fc.constantFrom(200, 700),
      run: fc.record({
        buffer: fc.constantFrom(2, 1000),
        checkpointEvery: fc.constantFrom('3s', '10s'),
        checkpointTimeout: fc.constantFrom('2s', '7s'),
        tolerableFailures: fc.constantFrom(0, 1),
        parallelism: fc.constantFrom(1, 2),
        end: fc.constantFrom('drain', 'hold'),
      }),
    });
    let endless = 0;
    fc.assert(
      fc.property(job, ({ rows, cost, emitEvery, run }) => {
        const pipeline = windowed(rows, {
          watermark: { emitEvery },
          window: { cost },
          sink: { cost: cost >> 1 },
          run,
        });
        const told = runOf(pipeline);
        if (!told.loop?.endless) return;
        endless++;
        const blind = vi.spyOn(LoopWatch.prototype, 'beginningOf').mockReturnValue(undefined);
        const longer = runOf(pipeline);
        blind.mockRestore();
        expect(longer.loop).toEqual({ restarts: 50, endless: false });
        expect(longer.attempts.at(-1).restored).toBe(told.attempts.at(-1).restored);
      }),
      SEEDED,
    );
    expect(endless).toBeGreaterThan(SEEDED.numRuns / 4);
  }, 60_000);
});

describe('an unaligned checkpoint', () => {
  const unaligned = { unaligned: true, checkpointEvery: '4500ms', checkpointTimeout: '3s' };

  test('waits only for the record in hand, and saves those that are queued', () => {
    const run = runOf(burst(10, unaligned));
    expect(history(run)[0]).toBe('4.5–5 complete');
    expect(said(run, run.checkpoints[0].ended)).toContain('saved the 6 queued records');
  });

  test('times out on a record that takes too long', () => {
    const run = runOf(burst(2, unaligned, { cost: '8s' }));
    expect(said(run, run.checkpoints[0].ended)).toContain('still waiting for out to finish a record');
  });

  test('gives its records back, and no checkpoint is taken until they are handled', () => {
    const run = runOf(burst(10, { ...unaligned, faults: [crashAt(6)] }));
    expect(said(run, run.attempts[1].started)).toContain('put 6 records back in the queues');
    expect(run.recordsRead).toBe(10);
    // They take from 7 to 13, which rules out the checkpoint of second 9.
    expect(history(run)).toEqual(['4.5–5 complete', '13–13 complete']);
  });

  test('is refused with concurrent ones', () => {
    const problem = refusal(() => runOf(burst(1, { ...unaligned, concurrentCheckpoints: 2 })));
    expect(problem.setting).toEqual(['run', 'concurrentCheckpoints']);
  });
});

describe('with crashes, rescaling and timeouts, a transactional sink shows each result once', () => {
  const costs = fc.constantFrom(0, 300, 1100, 2600);
  const crash = fc.record({
    at: fc.integer({ min: 9000, max: 90_000 }),
    downFor: fc.constantFrom(0, 3000),
    parallelism: fc.integer({ min: 1, max: 5 }),
  });
  const settings = fc.record({
    buffer: fc.constantFrom(1, 3, 1000),
    checkpointEvery: fc.constantFrom('1s', '7s'),
    checkpointTimeout: fc.constantFrom('2s', '10m'),
    parallelism: fc.integer({ min: 1, max: 3 }),
    faults: fc.array(crash, { minLength: 1, maxLength: 3 }),
  });
  const delivery = 'transactional';
  // No row of the generator is more than 27 s behind another.
  const delay = '28s';

  const shapes = {
    rows: (rows, [a, b, c], run) => [
      chain(
        [
          rowsSource(rows),
          { type: 'filter', where: 'true', cost: a },
          { type: 'keyBy', field: 'k' },
          { type: 'map', set: { name: '"" + id' }, cost: b },
          { id: 'out', type: 'sink', delivery, cost: c },
        ],
        run,
      ),
      ({ name }) => name,
      rows.map(({ id }) => `${id}`),
    ],
    windows(rows, [a, b, c], run) {
      const counts = new Map();
      for (const { k, ts } of rows) {
        const window = `${k} ${Math.floor(ts / 10_000) * 10_000}`;
        counts.set(window, (counts.get(window) ?? 0) + 1);
      }
      return [
        windowed(rows, {
          watermark: { delay, cost: a },
          window: { cost: b },
          sink: { delivery, cost: c },
          run,
        }),
        ({ k, windowStart, n }) => `${k} ${windowStart} ${n}`,
        [...counts].map((each) => each.join(' ')),
      ];
    },
    pairs(rows, [a, b, c], run) {
      const [lefts, rights] = [0, 1].map((side) => rows.filter(({ id }) => id % 2 === side));
      const pipeline = twoSided(lefts, rights, { type: 'join', lower: -4000, upper: 4000, cost: b }, run);
      const more = { 'left-wm': { delay, cost: a }, 'right-wm': { delay }, out: { delivery, cost: c } };
      for (const node of pipeline.nodes) Object.assign(node, more[node.id]);
      return [
        pipeline,
        ({ left, right }) => `${left.id} ${right.id}`,
        lefts.flatMap((left) =>
          rights
            .filter(({ k, ts }) => k === left.k && Math.abs(ts - left.ts) <= 4000)
            .map((right) => `${left.id} ${right.id}`),
        ),
      ];
    },
  };

  test.each(
    Object.keys(shapes).flatMap((shape) => [
      [shape, true],
      [shape, false],
    ]),
  )(
    'of %s, with unaligned %s',
    (shape, unaligned) => {
      let [requeued, restarted] = [0, 0];
      fc.assert(
        fc.property(disorderedRows, fc.tuple(costs, costs, costs), settings, (drawn, cost, run) => {
          const rows = drawn.map((row, id) => ({ ...row, id }));
          const [pipeline, name, expected] = shapes[shape](rows, cost, { ...run, unaligned });
          const ran = runOf(pipeline);
          const shown = resultOf(ran).sinks.out.map(({ record }) => name(record));
          // A loop leaves results out, but still shows none twice or wrong.
          expect(shown.map(String).sort()).toEqual(
            expected.filter((each) => !ran.loop || shown.includes(each)).sort(),
          );
          if (ran.attempts.some((attempt) => attempt.requeued.length > 0)) requeued++;
          if (ran.failedAttempts.length > 0 && !ran.loop) restarted++;
        }),
        SEEDED,
      );
      expect(unaligned ? requeued : restarted).toBeGreaterThan(unaligned ? SEEDED.numRuns / 5 : 0);
    },
    60_000,
  );
});
