import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { plainText } from '../base/sentence';
import { finish } from '../base/work';
import { runPipeline } from '../engine/run';
import { inlineLoader } from '../input/inline-loader';
import { scoreOf } from '../insight/compare/comparison';
import { findingsOf } from '../insight/findings';
import { lateCounts, resultOf, sinkRows, sinksOf } from '../insight/result';
import { sweep } from '../insight/what-if/sweep';
import { tallyOf } from '../insight/what-if/tally';
import { explain } from '../insight/why';
import { NODE_TYPES } from '../nodes/types';
import { narrate } from '../query/narration';
import { momentOf } from '../query/replay/moment';
import { holdsWindows } from '../schema/graph';
import { ENGINES } from '../schema/run-settings';
import { disorderedRows, SEEDED } from '../testing/arbitraries';
import { runOf, windowed } from '../testing/pipelines';
import { forEachRun, randomPipeline, runsOf } from '../testing/random-pipelines';
import { tablePipeline } from '../testing/random-tables';
import { explanationsAt, linesOf } from '../testing/transcript';
import { NotRecorded } from './column';
import { Closing, Fate, FiredBy, isLate } from './decisions';
import { outcomeAt, sendingsOf } from './reader/outcome';

const SLOW = { timeout: 60_000 };
const upTo = (length) => Array.from({ length }, (_, index) => index);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

const streams = runsOf(fc.sample(randomPipeline, { ...SEEDED, numRuns: 650 }));
const tables = runsOf(fc.sample(tablePipeline, { ...SEEDED, numRuns: 400 }));
const runs = [...streams, ...tables];

const receptionsAt = (run, node) =>
  upTo(run.of(node).received.length).map((index) => run.of(node).reception(index));
const receptionsIn = (run) => run.graph.nodes.flatMap((node) => receptionsAt(run, node));
const sentIn = ({ length, record, frame }) =>
  upTo(length).map((at) => ({ record: record.at(at), frame: frame.at(at) }));
const crashed = (run) => run.attempts.length > 1;

describe('the random pipelines', () => {
  it.each(Object.keys(ENGINES))('run on %s, with crashes and late rows', (engine) => {
    const own = runs.filter((run) => run.graph.run.engine === engine);
    expect(own.length).toBeGreaterThan(40);
    expect(own.filter(crashed).length).toBeGreaterThan(10);
    expect(own.some((run) => run.droppedLate > 0)).toBe(engine !== 'batch');
  });

  it('reach every node type, fate and end', () => {
    const all = runs.flatMap((run) =>
      receptionsIn(run).map((each) => ({ ...each, ...outcomeAt(run, each) })),
    );
    expect(new Set(all.map(({ node }) => node.type.name))).toEqual(
      new Set(NODE_TYPES.map(({ name }) => name)),
    );
    expect(new Set(all.map(({ fate }) => fate))).toEqual(new Set(Object.values(Fate)));
    const ends =
      'abandoned absorbed crashed duplicate emitted expired filtered forgotten late null-key outranked replaced retracted tombstone unassigned unmatched waiting written';
    expect(new Set(all.map(({ end }) => end))).toEqual(new Set(ends.split(' ')));
  });
});

describe('a late record', () => {
  it('has a recorded limit that its clock had reached, and no other record has one', () => {
    forEachRun(runs, (run) => {
      for (const { node, index, fate } of receptionsIn(run)) {
        const lateness = run.of(node).latenessOf(index);
        if (Boolean(lateness) !== isLate(fate))
          expect.fail(`Fate ${fate} at ${node.id}, ${JSON.stringify(lateness)}`);
        if (lateness) expect(lateness.clock).toBeGreaterThanOrEqual(lateness.limit);
      }
    });
  });

  it.each(['flink', 'spark', 'kafka-streams'])(
    "on %s is dropped by its tumbling window's limit",
    (engine) => {
      const seconds = (min, max) => fc.integer({ min, max }).map((value) => value * 1000);
      let checked = 0;
      const property = fc.property(
        disorderedRows,
        seconds(1, 8),
        seconds(0, 3),
        seconds(0, 5),
        (drawn, size, delay, allowedLateness) => {
          const rows = drawn.map(({ ts, at, k }) => ({ ts: ts + 20_000, at: at + 20_000, k }));
          const window = { window: { kind: 'tumbling', size }, allowedLateness };
          const run = runOf(windowed(rows, { watermark: { delay }, window, run: { engine, every: 2000 } }));
          for (const { node, index, record, fate } of receptionsAt(run, run.node('win'))) {
            if (fate !== Fate.Dropped) continue;
            const start = Math.floor(rows[record].ts / size) * size;
            const end = start + size;
            // The other two take the lateness off their clock instead.
            const limit = engine === 'flink' ? end - 1 + allowedLateness : end;
            const lateness = run.of(node).latenessOf(index);
            expect(lateness).toMatchObject({ limit, window: { start, end } });
            expect(lateness.clock).toBeGreaterThanOrEqual(limit);
            checked++;
          }
        },
      );
      fc.assert(property, { ...SEEDED, numRuns: 50 });
      expect(checked).toBeGreaterThan(50);
    },
  );
});

describe('the end of a record at a node', SLOW, () => {
  /** What a node sent, each with the records that it is made of. It goes from results to records, as `outcomeAt` does not. */
  const resultsAt = (run, node) =>
    sentIn(run.of(node).sent).flatMap(({ record, frame }) => {
      if (!holdsWindows(node)) {
        const made = run.records.nodeOf(record) === node.index && node.inputs.length > 0;
        const sides = node.type.inputs === 'sides' ? [0, 1] : [0];
        return {
          record,
          frame,
          from: sides.map((side) => [made ? run.records.parent(record, side) : record]),
        };
      }
      const { write, cause } = run.of(node).firingOf(record);
      const rows = run.records.parents(record);
      return cause === FiredBy.Replacement
        ? []
        : { record, frame, from: [rows.length > 0 ? rows : run.of(node).writes.members(write)] };
    });

  it('is "emitted" just when it is in something that the node sent', () => {
    forEachRun(streams, (run) => {
      for (const node of run.graph.nodes) {
        const results = resultsAt(run, node);
        const receptions = receptionsAt(run, node);
        for (const reception of receptions) {
          const { record, frame, input } = reception;
          const side = node.type.inputs === 'sides' ? input : 0;
          const holding = results.filter((each) => each.frame >= frame && each.from[side].includes(record));
          const { end, result } = outcomeAt(run, reception);
          const where = `reception ${reception.index} at ${node.id} ends as ${end}`;
          const records = holding.map((each) => each.record);
          if (end === 'emitted') expect(records, where).toContain(result.record);
          // After a crash, or where a stream meets itself, a result may hold the record from another reception.
          if (receptions.filter((each) => each.record === record).length > 1) continue;
          expect(
            [...sendingsOf(run, reception)].map((each) => each.record),
            where,
          ).toEqual(records);
          expect(end === 'emitted', where).toBe(records.length > 0);
        }
      }
    });
  });

  it('is "emitted" at a table\'s node only by a result that it is in, or that it caused', () => {
    forEachRun(tables, (run) => {
      for (const reception of receptionsIn(run)) {
        const { result } = outcomeAt(run, reception);
        if (!result) continue;
        const { record } = result;
        const fired = run.of(reception.node).firingOf(record);
        const folded = fired ? run.of(reception.node).writes.members(fired.write) : [];
        expect([record, ...run.records.parents(record), ...folded]).toContain(reception.record);
        expect(sentIn(run.of(reception.node).sent)).toContainEqual({ record, frame: result.frame });
      }
    });
  });

  it('is "waiting" only while the state holds it, and "crashed" only at a crash', () => {
    forEachRun(runs, (run) => {
      for (const reception of receptionsIn(run)) {
        const { node, record } = reception;
        const reader = run.of(node);
        const { end, frame } = outcomeAt(run, reception);
        const held = () =>
          upTo(reader.entries.length)
            .filter((entry) => reader.entries.closing.at(entry) === Closing.Open)
            .flatMap((entry) => [
              ...reader.membersAt(entry, run.frames.last),
              reader.entries.record.at(entry),
            ]);
        if (end === 'waiting') expect(held()).toContain(record);
        if (end === 'crashed') expect(run.attempts.map((attempt) => attempt.crashed)).toContain(frame);
        if ((end === 'written') !== (node.type.name === 'sink')) expect.fail(`${end} at ${node.id}`);
      }
    });
  });

  it('follows each sending once: nothing is made up on an edge, and only a crash loses anything there', () => {
    forEachRun(runs, (run) => {
      for (const edge of run.graph.edges) {
        const input = edge.to.inputs.indexOf(edge);
        const sent = sentIn(run.of(edge.from)[edge.late ? 'sentLate' : 'sent']);
        const received = receptionsAt(run, edge.to).filter((each) => each.input === input);
        for (const attempt of run.attempts) {
          const during = (log) =>
            log.filter(({ frame }) => run.attemptAt(frame) === attempt).map(({ record }) => record);
          const requeued = attempt.requeued.filter((each) => each.edge === edge.index);
          const onTheWay = [...requeued.map(({ record }) => record), ...during(sent)];
          for (const record of during(received)) {
            if (!onTheWay.includes(record)) expect.fail(`${edge.to.id} got ${record}, which was not sent`);
            onTheWay.splice(onTheWay.indexOf(record), 1);
          }
          if (attempt === run.attempts.at(-1) && !run.loop)
            expect(onTheWay, `on the way to ${edge.to.id}`).toEqual([]);
        }
      }
    });
  });

  it('begins with a read of every row, unless a restart loop cuts the run off', () => {
    forEachRun(runs, (run) => {
      if (run.loop) return;
      for (const source of run.sourceNodes) {
        const { events } = run.pipeline.nodes.find(({ id }) => id === source.id);
        const updates = events.filter(({ op }) => op === 'u').length;
        expect(new Set(receptionsAt(run, source).map(({ record }) => record)).size).toBe(
          events.length + updates,
        );
      }
    });
  });
});

describe('the count of late rows', SLOW, () => {
  const positive = (entries) => Object.fromEntries(entries.filter(([, late]) => late > 0));

  it('is the same in the summary, the findings, the cards and Compare', () => {
    forEachRun(runs, (run) => {
      const late = positive(Object.entries(resultOf(run).late));
      const findings = findingsOf(run).filter(({ code }) => code === 'late-records');
      const cards = [...momentOf(run, run.frames.last).nodes];
      expect(positive(findings.map(({ node, amount }) => [node, amount]))).toEqual(late);
      expect(positive(cards.map(([id, { dropped }]) => [id, dropped]))).toEqual(late);
      expect(scoreOf(run).late).toBe(sum(Object.values(late)));
      if (crashed(run)) return;
      const ends = (node) => receptionsAt(run, node).filter((each) => outcomeAt(run, each).end === 'late');
      expect(positive(run.graph.nodes.map((node) => [node.id, ends(node).length]))).toEqual(late);
    });
  });

  it('is the same in a sweep', () => {
    forEachRun(
      runs.filter((run) => run.droppedLate > 0),
      (run) => {
        const { pipeline } = run;
        const axes = [{ node: 'in-wm', path: ['delay'], values: [run.node('in-wm').settings.delay] }];
        const [point] = finish(sweep({ loader: inlineLoader }, { pipeline, axes }));
        expect(point.late).toBe(sum(Object.values(resultOf(run).late)));
      },
    );
  });
});

it('a run for results only gives the same rows and late counts, and refuses to tell more', SLOW, () => {
  const results = (run) => [sinksOf(run).map((sink) => sinkRows(run, sink)), lateCounts(run)];
  forEachRun(runs, (run) => {
    const brief = finish(runPipeline(run.pipeline, inlineLoader, 'results'));
    expect(results(brief)).toEqual(results(run));
    expect(() => narrate(brief, 1)).toThrow(NotRecorded);
    expect(() => brief.of(brief.node('in')).reception(0)).toThrow(NotRecorded);
  });
});

it('a run for results only is tallied as a whole one is, or says that it cannot be', SLOW, () => {
  let tallied = 0;
  forEachRun(runs, (run) => {
    const brief = finish(runPipeline(run.pipeline, inlineLoader, 'results'));
    try {
      expect(tallyOf(brief)).toEqual(tallyOf(run));
      tallied++;
    } catch (error) {
      if (!(error instanceof NotRecorded)) throw error;
    }
  });
  expect(tallied).toBeGreaterThan(runs.length / 2);
});

// Following each record onward from each node is slow, so this takes a third of the runs.
it('Why, the narration and the findings have sound words for everything', SLOW, () => {
  forEachRun(
    runs.filter((_, index) => index % 3 === 0),
    (run) => {
      const windows = run.graph.nodes.flatMap((node) =>
        upTo(run.of(node).entries.length).flatMap((entry) =>
          [run.of(node).entries.opened.at(entry), run.frames.last]
            .map((frame) => explain(run, { mark: { kind: 'entry', node: node.id, entry }, frame }) ?? [])
            .flat(),
        ),
      );
      const frames = upTo(run.frames.last + 1).flatMap((frame) => explain(run, { frame }) ?? []);
      const lines = [
        ...[...run.graph.nodes.flatMap((node) => explanationsAt(run, node)), ...windows, ...frames].flatMap(
          linesOf,
        ),
        ...upTo(run.frames.last + 1).map((frame) => plainText(narrate(run, frame))),
        ...findingsOf(run).map(({ message }) => message),
      ];
      expect(
        lines.filter((line) =>
          /undefined|NaN|Infinity|forever|\[object|(^|(?<!bound is)\s)-\d+m?s\b/.test(line),
        ),
      ).toEqual([]);
    },
  );
});
