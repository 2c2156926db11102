import { expect, test } from 'vitest';
import { DAY, HOUR, SECOND } from '../../base/duration';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { readCases } from '../../testing/cases';
import { rowsAt } from '../../testing/findings';
import { chain, rowsSource, runOf, twoSided, windowed } from '../../testing/pipelines';
import { chooseEngine } from './chooser';
import { compare, comparisonOf } from './comparison';
import { describeAgreement, onEveryEngine } from './words';

const needs = { kafkaToKafka: false, heavyState: false, runsSpark: false };

test.each([
  ['a daily finance report', { freshness: DAY, heavyState: true }, 'Batch, on a schedule'],
  ['orders enriched and routed', { freshness: SECOND, kafkaToKafka: true }, 'Kafka Streams'],
  ['a dashboard on a lake', { freshness: 10 * SECOND, runsSpark: true }, 'Spark Structured Streaming'],
  [
    'clicks joined with payments',
    { freshness: 200, kafkaToKafka: true, heavyState: true, runsSpark: true },
    'Flink',
  ],
  [
    'that join within the hour',
    { freshness: HOUR, kafkaToKafka: true, heavyState: true, runsSpark: true },
    'Spark, on a schedule',
  ],
])('the chooser answers for %s', (_, stated, title) => {
  expect(chooseEngine({ ...needs, ...stated }).title).toBe(title);
});

test('one fraud rule gives the published latencies and reads', () => {
  const { sides, rows, differing } = finish(
    comparisonOf(
      readCases('fraud-models').map(({ name, pipeline }) => ({
        title: name,
        ticket: 0,
        run: runOf(pipeline),
      })),
    ),
  );
  expect(differing).toBe(0);
  expect(sides.map(({ score }) => score.recordsRead)).toEqual([19, 11, 181, 11]);
  expect(rows.map(({ cells }) => cells.map(({ latency }) => latency / 1000))).toEqual([
    [89, 9, 9, 1.2],
    [25, 5, 5, 1.2],
  ]);
});

test('an engine that cannot run a graph says why, and the others are still compared', () => {
  const pipeline = windowed([{ ts: 1, at: 1, k: 'a' }], { window: { time: 'processing' } });
  const context = { loader: inlineLoader, run: () => undefined, hold: () => {} };
  const { sides } = finish(compare(context, onEveryEngine(pipeline)));
  expect(sides.map(({ refusal }) => /has no processing-time windows/.test(refusal))).toEqual([
    false,
    true,
    true,
    true,
  ]);
});

test('a pair keeps its exact value for programs, beside its words for the screen', () => {
  const pair = runOf(twoSided(rowsAt([1]), rowsAt([2]), { type: 'join' }));
  expect(finish(comparisonOf([{ title: 'Join', ticket: 1, run: pair }])).rows[0].cells[0]).toMatchObject({
    value: 'left {"ts":1000,"at":1000,"k":"a"}, right {"ts":2000,"at":2000,"k":"a"}',
    words: 'left (ts 1000, at 1000, k a), right (ts 2000, at 2000, k a)',
  });
});

const both = (a, b) =>
  finish(
    comparisonOf([a, b].map((pipeline, ticket) => ({ title: 'AB'[ticket], ticket, run: runOf(pipeline) }))),
  );

test('a second sink is left out, and a lone sink may be renamed', () => {
  const job = windowed(rowsAt([1], [12]));
  const tapped = {
    ...job,
    nodes: [{ id: 'tap', type: 'sink' }, ...job.nodes],
    edges: [...job.edges, { from: 'win', to: 'tap' }],
  };
  expect(describeAgreement(both(job, tapped))).toBe(
    'They agree on all 2 results. Not every side has tap, so that sink is not compared.',
  );
  expect(both(job, windowed(rowsAt([1], [12]), { sink: { id: 'alerts' } }))).toMatchObject({
    results: 2,
    differing: 0,
  });
});

test("a cell gives the time of its own value, and the score that of a result's first", () => {
  // The window fires with one row at 12 s. A row of 4 s comes at 30 s and makes it two.
  const job = windowed(rowsAt([1], [12], [4, 30]), {
    watermark: { emitEvery: 0 },
    window: { allowedLateness: '1m' },
  });
  const { rows, sides } = both(job, job);
  expect(rows[0].cells[0]).toMatchObject({ value: 'n 2', at: 30_000, latency: 26_000 });
  expect(sides[0].score.latency).toBe((11_000 + 18_000) / 2);
});

test('rows and pairs line up after a row is added or deleted, or a node renamed', () => {
  const join = (left, id) => twoSided(rowsAt(...left), rowsAt([2]), { id, type: 'join' });
  expect(both(join([[1]], 'a'), join([[0, 0, 'z'], [1]], 'b'))).toMatchObject({ results: 1, differing: 0 });
  const passing = (...rows) => chain([rowsSource(rowsAt(...rows)), { type: 'sink' }]);
  const { rows } = both(passing([1], [2], [3]), passing([2], [3, 3, 'b']));
  expect(rows.filter(({ differs }) => differs).map(({ name }) => name)).toContain('Row 1');
  expect(rows.filter(({ differs }) => !differs).map(({ name }) => name)).toEqual(['Row 2']);
  expect(both(passing([1]), passing([1, 1, 'b'])).rows[0].cells.map(({ value }) => value)).toEqual([
    'k a',
    'k b',
  ]);
});

test('sides that agree on each value do not hide that one wrote them twice', () => {
  const passing = (faults) => chain([rowsSource(rowsAt([1], [2])), { type: 'sink' }], { faults });
  expect(describeAgreement(both(passing([]), passing([{ kind: 'crash', at: 1500, downFor: 0 }])))).toBe(
    'They agree on the last value of all 2 results, but not on how many rows their sinks end with: 2 on A and 3 on B.',
  );
});
