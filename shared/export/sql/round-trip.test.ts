// An export compares the two replays itself. These tests hold its script to results that come from elsewhere.

import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withRunSetting } from '../../schema/edits';
import { canonical, CASES, readCases } from '../../testing/cases';
import { resultFor } from '../../testing/pipelines';
import { randomPipeline, runsOf } from '../../testing/random-pipelines';
import { tablePipeline } from '../../testing/random-tables';
import { drawnFrom, exported, refusalOf } from '../../testing/sql-exports';
import { sqlJob } from '../../testing/sql';

const withoutNulls = (record) => JSON.parse(JSON.stringify(record, (_, value) => value ?? undefined));

/** What each instant adds to a sink and takes from it, from `[at, count, record]`. */
function net(changes) {
  const counts = new Map();
  for (const [at, n, record] of changes) {
    const id = canonical([at, withoutNulls(record)]);
    counts.set(id, (counts.get(id) ?? 0) + n);
  }
  return Object.fromEntries([...counts].filter(([, n]) => n !== 0));
}

const netOf = (rows, isTimed = true) =>
  net(
    rows.map(({ at, change = '+I', record }) => [isTimed ? at : 0, change.startsWith('+') ? 1 : -1, record]),
  );

/** Each rests on a quirk of Flink's planner, so that its graph is refused. */
const QUIRKS = ['intersect', 'then-old-window', 'window-old-form', 'random-1031', 'over-not-read-by-a-union'];

describe('the graph of a SQL case, exported and opened on the same dumps, gives what Flink gave', () => {
  const files = readdirSync(`${CASES}sql`).flatMap((file) => /^(.*)\.jsonl$/.exec(file)?.[1] ?? []);
  test.each(files)('%s', { timeout: 120_000 }, (file) => {
    const cases = readCases(`sql/${file}`).filter(({ sql, expected }) => sql && expected?.sinks);
    for (const each of cases.filter(({ name }) => !QUIRKS.includes(name))) {
      const { script } = exported(drawnFrom(each));
      // A table that is read in two ways is declared twice.
      const tables = Object.entries(each.tables).flatMap(([name, rows]) => [
        [name, rows],
        [`${name}_2`, rows],
      ]);
      const { sinks } = resultFor(sqlJob(script, Object.fromEntries(tables)));
      for (const [sink, { table, changes, log }] of Object.entries(each.expected.sinks))
        expect(netOf(sinks[sink], !table), `${each.name}\n${script}`).toEqual(
          changes
            ? net(changes)
            : netOf(
                log?.map(([at, change, record]) => ({ at, change, record })) ??
                  table.map((record) => ({ record })),
                !table,
              ),
        );
    }
  });
});

const BY_NAME =
  /cannot be said in Flink SQL|No real job|A script has one|In SQL this needs|sorts only|would be refused|would not get through|other results|None of your rows/;

/** Gives how many of some pipelines export. Each of the others is refused at a node, with a cause. */
function exportsOf(pipelines, check) {
  return pipelines.filter((pipeline) => {
    const refusal = refusalOf(pipeline);
    if (!refusal) return (check(exported(pipeline).pipeline, pipeline), true);
    expect(refusal.message).toMatch(BY_NAME);
    expect(refusal.message, JSON.stringify(pipeline)).not.toContain('cannot tell why');
    expect(pipeline.nodes.map(({ id }) => id)).toContain(refusal.node);
    return false;
  }).length;
}

function withoutLateOutputs(pipeline) {
  const edges = pipeline.edges.filter(({ output }) => output !== 'late');
  return {
    ...pipeline,
    edges,
    nodes: pipeline.nodes.filter(({ id }) => edges.some(({ from, to }) => from === id || to === id)),
  };
}

/** Takes away what only Java has, so that most of them export. */
function sayable(drawn) {
  const pipeline = withoutLateOutputs(drawn);
  const nodes = pipeline.nodes.map((node) => ({
    ...node,
    cost: undefined,
    ...(node.type === 'window' && { allowedLateness: undefined, early: undefined, mode: undefined }),
    ...(node.type === 'watermark' && { strategy: undefined, points: undefined, perPartition: undefined }),
    ...(node.delivery === 'webhook' && { delivery: 'append' }),
  }));
  return withRunSetting(JSON.parse(JSON.stringify({ ...pipeline, nodes })), ['engine'], 'flink');
}

test.each([
  ['flink-windows', 10],
  ['flink-graphs', 8],
  ['flink-sql', 8],
])('the drawn cases of %s give what Flink gave, or are refused by name', (file, least) => {
  const cases = readCases(file).map((each) => ({ ...each, pipeline: withoutLateOutputs(each.pipeline) }));
  const same = exportsOf(
    cases.map(({ pipeline }) => pipeline),
    (opened, pipeline) => {
      const { sinks } = resultFor(opened);
      const { expected } = cases.find((each) => each.pipeline === pipeline);
      for (const [sink, rows] of Object.entries(expected.sinks).filter(([id]) => id in sinks))
        expect(netOf(sinks[sink], 'at' in (rows[0] ?? {})), opened.script).toEqual(
          netOf(rows, 'at' in (rows[0] ?? {})),
        );
    },
  );
  expect(same).toBeGreaterThanOrEqual(least);
});

test.each([
  ['streams', randomPipeline],
  ['tables', tablePipeline],
])(
  'a reader sees the same from random pipelines of %s as from their scripts',
  { timeout: 120_000 },
  (_, arbitrary) => {
    const drawn = fc
      .sample(arbitrary, { seed: 19, numRuns: 150 })
      .map(sayable)
      .map((each) => withRunSetting(each, ['faults'], undefined));
    const pipelines = runsOf(drawn).map(({ pipeline }) => pipeline);
    const same = exportsOf(pipelines, (opened, pipeline) => {
      const [wanted, given] = [pipeline, opened].map((each) => resultFor(each).sinks);
      for (const { id, delivery } of pipeline.nodes.filter(({ type }) => type === 'sink')) {
        expect(netOf(given[id], delivery !== 'idempotent'), opened.script).toEqual(
          netOf(wanted[id], delivery !== 'idempotent'),
        );
      }
    });
    expect(same / pipelines.length).toBeGreaterThan(0.5);
  },
);
