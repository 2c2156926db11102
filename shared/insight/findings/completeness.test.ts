import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { plainText } from '../../base/sentence';
import { identity } from '../../base/values';
import { takesOnlyLate } from '../../query/empty-sinks';
import { isStateful, upstreamOf } from '../../schema/graph';
import { ENGINES } from '../../schema/run-settings';
import { SEEDED } from '../../testing/arbitraries';
import { forEachRun, runsOf, troubledPipeline } from '../../testing/random-pipelines';
import { sinkRows, sinksOf } from '../result';
import { batchVersion } from '../what-if/true-answer';
import { explainSink } from '../why/sink';
import { findingsOf } from '.';

const SLOW = { timeout: 120_000 };
const runs = runsOf(
  fc.sample(troubledPipeline, {
    ...SEEDED,
    numRuns: 600,
  }),
);

/** The findings that say why a result is missing, as opposed to those about load, state or settings. */
const OF_A_LOSS = new Set(
  `counted-twice empty-sink forgotten-key idle-subtask lagging-watermark late-records lost-results missed-matches missed-repeats missed-windows
  mixed-partitions no-matches no-replay no-watermark null-key processing-time-window provisional-panes
  quiet-stream reopened-window repeats-by-arrival result-time slow-idleness split-by-batch split-session stalled-partition
  unread-rows waiting-rows`.split(/\s+/),
);

const WAITS = [
  'idle-subtask',
  'lagging-watermark',
  'no-watermark',
  'slow-idleness',
  'quiet-stream',
  'stalled-partition',
  'waiting-rows',
];

const mainSinks = (run) => sinksOf(run).filter((sink) => !takesOnlyLate(sink));

function lossesBefore(run, sink) {
  const way = [sink, ...upstreamOf(sink)].map(({ id }) => id);
  // What waited when the input ended is not missing if a drain released it.
  const released = run.graph.run.end === 'drain' ? WAITS : [];
  const tellsOfLoss = ({ code, message }) =>
    code === 'unbounded-state'
      ? message.includes('never fired')
      : OF_A_LOSS.has(code) && !released.includes(code);
  const isOfWholeJob = ({ code, severity }) => severity === 'error' || code === 'no-rows';
  return findingsOf(run).filter(
    (each) => isOfWholeJob(each) || (tellsOfLoss(each) && way.includes(each.node)),
  );
}

/** Which row, pair or window a result is, whatever it counted. A pair's sides are named in turn. */
function nameOf({ left, right, ...fields }, looksUp) {
  if (left) return [nameOf(left, looksUp), looksUp ? null : nameOf(right, looksUp)];
  return 'k ts at windowStart windowEnd window_start window_end item'
    .split(' ')
    .map((name) => fields[name] ?? null);
}

function lacking(run, sink) {
  const [batch] = runsOf([batchVersion(run.pipeline)]);
  if (!batch) return [];
  const looksUp = upstreamOf(sink).some(({ type }) => type.state?.looksUp);
  const names = (each) =>
    sinkRows(each, each.node(sink.id)).map(({ record }) =>
      // An idempotent sink has one row for each id, whichever result wrote it last.
      identity(sink.settings.idFields ? [record.k ?? null] : nameOf(record, looksUp)),
    );
  const own = new Set(names(run));
  return names(batch).filter((name) => !own.has(name));
}

/** The results that a node sent, each with what it counted. */
function resultsAt(run, node) {
  const { record } = run.of(run.node(node.id)).sent;
  const looksUp = [node, ...upstreamOf(node)].some(({ type }) => type.state?.looksUp);
  // A discarding window's count is spread over its panes.
  const counts = ![node, ...upstreamOf(node)].some(({ settings }) => settings.mode === 'discarding');
  return Array.from(record.view(), (each) => run.records.row(each)).map((row) =>
    identity([nameOf(row, looksUp), (counts && row.n) || null]),
  );
}

/** The stateful nodes that lack a result of the batch, though each one before them sent what the batch's did. */
function firstToLack(run) {
  const [batch] = runsOf([batchVersion(run.pipeline)]);
  const difference = (node, [has, lacks]) => {
    const own = new Set(resultsAt(lacks, node));
    return resultsAt(has, node).filter((name) => !own.has(name));
  };
  const isSame = (node) =>
    difference(node, [batch, run]).length + difference(node, [run, batch]).length === 0;
  return (batch ? run.graph.nodes.filter(isStateful) : [])
    .filter((node) => upstreamOf(node).filter(isStateful).every(isSame))
    .flatMap((node) =>
      difference(node, [batch, run])
        .slice(0, 1)
        .map((name) => ({ node, name })),
    );
}

describe('on random pipelines', () => {
  it('an empty sink has a warning that says why, and Why leads to it', SLOW, () => {
    const engines = new Set();
    forEachRun(runs, (run) => {
      for (const sink of mainSinks(run).filter((each) => sinkRows(run, each).length === 0)) {
        engines.add(run.graph.run.engine);
        const { empty, stoppedAt, way, findings, verdict } = explainSink(run, sink.id);
        expect(empty).toBe(true);
        expect(lossesBefore(run, sink).filter(({ severity }) => severity !== 'notice')).not.toEqual([]);
        expect(findings).not.toEqual([]);
        expect(way.find(({ node }) => node === stoppedAt).sent).toBe(0);
        expect(plainText(verdict)).not.toMatch(/undefined|NaN|sent nothing on/);
      }
    });
    expect(engines).toEqual(new Set(Object.keys(ENGINES)));
  });

  it('a sink with rows is never called empty', () => {
    forEachRun(runs, (run) => {
      const full = mainSinks(run).filter((sink) => sinkRows(run, sink).length > 0);
      for (const sink of full) expect(explainSink(run, sink.id)).toMatchObject({ empty: false });
      if (full.length === mainSinks(run).length)
        expect(findingsOf(run).map(({ code }) => code)).not.toContain('empty-sink');
    });
  });

  it('a sink that lacks a result of the batch answer has a finding that says why', SLOW, () => {
    let [short, whole] = [0, 0];
    forEachRun(runs, (run) => {
      for (const sink of mainSinks(run)) {
        const missing = lacking(run, sink);
        if (missing.length === 0) whole++;
        else if (lossesBefore(run, sink).length > 0) short++;
        else expect.fail(`${sink.id} lacks ${missing[0]}.`);
      }
    });
    expect(Math.min(short, whole)).toBeGreaterThan(100);
  });

  it('the node that first lacks a result, or a count, has that finding itself', SLOW, () => {
    let found = 0;
    forEachRun(runs, (run) => {
      for (const { node, name } of firstToLack(run)) {
        const isOwn = ({ node: id, code, severity }) =>
          id === node.id || severity === 'error' || !isStateful(run.node(id)) || code === 'result-time';
        if (!lossesBefore(run, node).some(isOwn)) expect.fail(`${node.id} lacks ${name}.`);
        found++;
      }
    });
    expect(found).toBeGreaterThan(100);
  });
});
