import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { finish } from '../../base/work';
import { withAdded } from '../../graph/graph-edits';
import { inlineLoader } from '../../input/inline-loader';
import { withSettings } from '../../schema/edits';
import { detached } from '../../sql';
import { parseScript } from '../../sql/parse';
import { changelogSource, envelopes } from '../../testing/changelogs';
import { rowsAt } from '../../testing/findings';
import { chain, resultFor, rowsSource, twoSided, windowed } from '../../testing/pipelines';
import { sqlJob } from '../../testing/sql';
import { AWKWARD_JOB, computing, exported, EXPRESSIONS, refusalOf } from '../../testing/sql-exports';
import { flinkProject } from '../flink';
import { checkOf } from '../verify';

const rows = rowsAt([1], [4, 4, 'b'], [12], [26]);
const job = (settings) => windowed(rows, settings);
const through = (events, ...nodes) => chain([rowsSource(events), ...nodes, { id: 'out', type: 'sink' }]);
const recordsOf = (pipeline, sink = 'out') => resultFor(pipeline).sinks[sink].map(({ record }) => record);

test('the fraud rule reads as a person would write it', () => {
  const fraud = JSON.parse(
    readFileSync(new URL('../../../examples/card-fraud.tidemark.json', import.meta.url), 'utf8'),
  );
  const { script } = exported(
    withSettings({ ...fraud, description: undefined }, 'per-minute', { allowedLateness: undefined }),
  );
  return expect(script).toMatchFileSnapshot('card-fraud.sql');
});

describe('what SQL cannot say is refused at its node, and the Java export has it', () => {
  const late = {
    nodes: [{ id: 'late', type: 'sink' }],
    edges: [{ from: 'win', output: 'late', to: 'late' }],
  };
  const partitioned = rows.map((row, at) => ({ ...row, p: at % 2 }));
  test.each([
    ['Allowed lateness', 'win', job({ window: { allowedLateness: '5s' } })],
    ['An early pane', 'win', job({ window: { early: { count: 1 } } })],
    ['A late output', 'win', withAdded(job(), late)],
    ['A global window', 'win', job({ window: { window: { kind: 'global' } } })],
    ['A count window', 'win', job({ window: { window: { kind: 'count', rows: 2 } } })],
    [
      'An offset',
      'win',
      job({ window: { window: { kind: 'hopping', size: '5s', slide: '2s', offset: '1s' } } }),
    ],
    ['First', 'win', job({ window: { aggregates: [{ fn: 'first', field: 'ts', as: 'x' }] } })],
    ['A webhook', 'out', job({ sink: { delivery: 'webhook' } })],
    ['A limit on how far ahead', 'wm', job({ watermark: { maxAhead: '1m' } })],
    ['One watermark for all', 'wm', windowed(partitioned, { watermark: { perPartition: false } })],
    [
      'A watermark that is not',
      'watermark',
      through(rows, { type: 'filter', where: 'true' }, { type: 'watermark' }),
    ],
    [
      'A time to live',
      'dedupe',
      through(rows, { type: 'watermark' }, { type: 'keyBy', field: 'k' }, { type: 'dedupe', ttl: '5s' }),
    ],
    ['An interval join that lacks', 'node', twoSided(rows, rows, { type: 'join', lower: 0 })],
    ['A join with the version', 'node', twoSided(rows, rows, { type: 'enrich', time: 'processing' })],
  ])('%s', (name, node, pipeline) => {
    expect(refusalOf(pipeline)).toMatchObject({
      node,
      exportsAs: 'java',
      message: expect.stringMatching(`^${name}`),
    });
    expect(finish(flinkProject(pipeline, inlineLoader)).files).toHaveProperty(['pom.xml']);
  });
});

test('a join that drops a late row which SQL would pair is refused, with the row and the cure', () => {
  const join = twoSided(rowsAt([1], [30], [2, 31]), rowsAt([3], [30]), {
    type: 'join',
    lower: 0,
    upper: '1m',
  });
  const { node, message } = refusalOf(join);
  expect(node).toBe('node');
  expect(message).toMatch(
    /the pipeline writes nothing like it to out, and the script writes .*"ts":2000.*Give that node the rules of Flink SQL/,
  );
  expect(refusalOf(withSettings(join, 'node', { dialect: 'sql' }))).toBeUndefined();
});

test('a row just behind the delay is on time in the script too', () => {
  const events = [
    { ts: 14_999, at: 0, k: 'a' },
    { ts: 9999, at: 2000, k: 'b' },
  ];
  const { pipeline } = exported(windowed(events, { watermark: { delay: '5s' } }));
  expect(recordsOf(pipeline)).toContainEqual({ k: 'b', windowStart: 0, windowEnd: 10_000, n: 1 });
});

test.each(EXPRESSIONS)('%s has its classic value in SQL', (expression) => {
  const pipeline = computing([expression]);
  const values = (each) => recordsOf(each).map(({ c0 }) => c0);
  expect(values(exported(pipeline).pipeline)).toEqual(values(pipeline));
});

test("users' names and text stay text", () => {
  const { script, pipeline } = exported(AWKWARD_JOB);
  expect(
    parseScript(script)
      .map(({ kind }) => kind)
      .filter((kind) => kind !== 'set'),
  ).toEqual(['table', 'table', 'view', 'view', 'insert']);
  expect(script.match(/^SET /gm)).toHaveLength(3);
  expect(recordsOf(pipeline, "a'b`c")[1]).toMatchObject({ 'a.b': 'a.b2', 'x`; --': "a b2';\n--" });
});

test('a name with a line break, which Flink has no way to write, is refused', () => {
  expect(refusalOf(through([{ ts: 1, at: 1, 'a\nb': 1 }])).message).toContain('cannot name a column');
  expect(refusalOf(through(rows, { type: 'map', set: { 'a\nb': '1' } })).message).toContain(
    'cannot name a column',
  );
});

describe('the event time is read in the form that the rows have', () => {
  const NOON = Date.UTC(2026, 2, 14, 12, 0, 5);
  test.each([
    ['ts TIMESTAMP_LTZ(3)', '2026-03-14T12:00:05Z'],
    ['ts TIMESTAMP(3)', '2026-03-14 12:00:05'],
    ['TO_TIMESTAMP_LTZ(ts, 0)', NOON / 1000, { timeFormat: 'seconds' }],
    ['TO_TIMESTAMP_LTZ(ts / 1000, 3)', NOON * 1000, { timeFormat: 'microseconds' }],
    ['TO_TIMESTAMP_LTZ(ts / 1000000, 3)', `${NOON}000000`, { timeFormat: 'nanoseconds' }],
    ['CAST(ts AS BIGINT)', `${NOON}`],
    ['REGEXP_EXTRACT', '2026-03-14T13:00:05+01:00'],
    ['REGEXP_EXTRACT', '2026-03-14T07:00:05.000-0500'],
    ["'Europe/Berlin'", '2026-03-14 13:00:05', { timeZone: 'Europe/Berlin' }],
    ["'dd/MM/yyyy HH:mm:ss", '14/03/2026 12:00:05', { timeFormat: 'day-first' }],
    ["'M/d/yyyy h:mm:ss", '3/14/2026 12:00:05 PM', { timeFormat: 'month-first' }],
  ])('%s for %s', (said, ts, source = {}) => {
    const { script, pipeline } = exported(windowed([{ ts, at: ts, k: 'a' }], { source }));
    expect(script).toContain(said);
    expect(resultFor(pipeline).sinks.out).toMatchObject([{ at: NOON, record: { windowStart: NOON - 5000 } }]);
  });

  test('text that reaches a sink stays as it is spelled', () => {
    const ts = '2026-03-14T12:00:05Z';
    expect(recordsOf(exported(through([{ ts, at: ts }], { type: 'watermark' })).pipeline)).toEqual([
      { ts, at: ts },
    ]);
  });

  test('times of several forms are refused', () => {
    const events = ['2026-03-14T12:00:05Z', 1773489605000].map((ts) => ({ ts, at: 1, k: 'a' }));
    expect(refusalOf(windowed(events))).toMatchObject({ node: 'in', setting: ['eventTime'] });
  });
});

test('columns get the narrowest type that holds their values', () => {
  const events = [
    {
      ts: 1,
      at: 1,
      n: 1,
      id: '9007199254740993',
      huge: '99999999999999999999',
      tags: ['a'],
      user: { age: 1 },
      none: null,
    },
    { ts: 2, at: 2, n: 1.5, id: 1, tags: [], user: { name: 'x' } },
  ];
  const { script, notes } = exported(through(events));
  for (const line of [
    'n DOUBLE',
    'id BIGINT',
    'huge DECIMAL(38, 0)',
    'tags ARRAY<STRING>',
    '`user` ROW<`age` BIGINT, `name` STRING>',
  ])
    expect(script).toContain(line);
  expect(notes.join()).toContain('has a value for "none"');
});

test("a dump's envelope is METADATA where a step reads it, and no sink gets it whole", () => {
  const events = rows.map(({ ts, k }, offset) => ({
    ts,
    k,
    kafka: { timestamp: ts, partition: 0, offset, topic: 'out', key: k },
  }));
  const source = { arrivalTime: 'kafka.timestamp', partition: 'kafka.partition' };
  const { script, notes, pipeline } = exported(
    withSettings(through(events, { type: 'map', set: { place: 'kafka.key + kafka.offset' } }), 'in', source),
  );
  expect(script).toContain("kafka_offset BIGINT METADATA FROM 'offset' VIRTUAL");
  expect(script).not.toContain('kafka_partition');
  expect(script.match(/(?<='topic' = ).*/g)).toEqual(["'out',", "'out-out',"]);
  expect(notes.join()).toContain('out gets no field "kafka"');
  expect(recordsOf(pipeline)[1]).toEqual({ ts: 4000, k: 'b', place: 'b1' });
});

test('a table keyed by a part of its pairs gets a column for that', () => {
  const join = twoSided(rows, rows.slice(0, 2), { type: 'regularJoin' });
  const { script, notes } = exported(
    withSettings(join, 'out', { delivery: 'idempotent', idFields: ['left.ts'] }),
  );
  expect(script).toContain('PRIMARY KEY (left_ts)');
  expect(notes.join()).toContain('"left_ts" as a further column');
});

test('two transactional sinks have prefixes of which neither starts the other', () => {
  const second = {
    nodes: [{ id: 'OUT', type: 'sink', delivery: 'transactional' }],
    edges: [{ from: 'win', to: 'OUT' }],
  };
  const { script, notes } = exported(withAdded(job({ sink: { delivery: 'transactional' } }), second));
  const [one, other] = script.match(/(?<=id-prefix' = ').*(?=')/g);
  expect([one.startsWith(other), other.startsWith(one)]).toEqual([false, false]);
  expect(new Set(script.match(/(?<='topic' = ).*/g)).size).toBe(3);
  expect(notes.join()).toContain('never commit');
});

test('a refusal points to the Java export only if that takes the whole graph', () => {
  const first = { type: 'groupBy', aggregates: [{ fn: 'first', field: 'ts', as: 'x' }] };
  const { message, exportsAs } = refusalOf(through(rows, first));
  expect([message, exportsAs]).toEqual([
    expect.stringMatching(/^First.*Java export has it, but refuses groupBy/),
    undefined,
  ]);
});

test.each([
  [{ type: 'filter', where: 'refunded != true' }, 'refunded'],
  [{ type: 'filter', where: 'none ? 1 : 0' }, 'none'],
  [{ type: 'filter', where: 'user.none == 1' }, 'user.none'],
  [{ type: 'filter', dialect: 'sql', where: 'refunded IS NULL' }, 'refunded'],
  [{ type: 'map', set: { x: 'ts - coalesce(discount, 0)' } }, 'discount'],
  [{ type: 'groupBy', aggregates: [{ fn: 'sum', field: 'none', as: 'x' }] }, 'none'],
])('%j computes with a field whose type no row shows, and is refused', (node, field) => {
  const { message } = refusalOf(through([{ ts: 1, at: 1, none: null, user: { none: null } }], node));
  expect(message).toContain(`None of your rows has a value for "${field}"`);
});

test('rules that these rows do not put to the test are told in the script', () => {
  const events = [{ ts: 1, at: 1, a: '20', b: '10' }];
  const job = withSettings(
    through(events, { type: 'filter', where: 'a > b' }, { type: 'map', set: { c: 'gone' } }),
    'out',
    { delivery: 'idempotent', idFields: ['a'] },
  );
  const { script } = exported(job);
  for (const said of [
    '-- SQL orders text',
    '-- map takes "c" from a field that none',
    '-- A NULL in the primary key',
  ])
    expect(script).toContain(said);
});

test('jobs get different transaction prefixes, whatever their names', () => {
  const prefixes = ['订单', 'Платежи', undefined].map(
    (name) =>
      /id-prefix.*/.exec(exported({ ...job({ sink: { delivery: 'transactional' } }), name }).script)[0],
  );
  expect(new Set(prefixes).size).toBe(3);
});

test("a pattern's text stays as it is where the pattern reads the clock", () => {
  const measures = [
    { as: 'said', expression: "'PROCTIME()'" },
    { as: 'timed', expression: 'PROCTIME() IS NOT NULL' },
  ];
  const { script } = exported(
    through(rows, { type: 'watermark' }, { type: 'pattern', pattern: 'A', measures }),
  );
  expect(script).toContain("'PROCTIME()' AS said,\n      proc_time IS NOT NULL AS timed");
});

test('a sink takes inputs with different fields', () => {
  const other = {
    nodes: [rowsSource([{ ts: 1, at: 1, refund: 5 }], { id: 'other' })],
    edges: [{ from: 'other', to: 'out' }],
  };
  expect(recordsOf(exported(withAdded(through(rows.slice(0, 1)), other)).pipeline)).toEqual([
    { ts: 1, at: 1, k: null, refund: 5 },
    { ts: 1000, at: 1000, k: 'a', refund: null },
  ]);
});

test("a changelog's table reads the topic of its dump", () => {
  const events = envelopes([1, 1, { v: 1 }]).map((message) => ({
    ...message,
    kafka: { topic: 'pg.orders', timestamp: 1000 },
  }));
  expect(exported(chain([changelogSource(events), { type: 'sink' }])).script).toContain(
    "'topic' = 'pg.orders'",
  );
});

test('a source that skips unreadable times has SQL that skips them by itself', () => {
  const events = ['2026-03-14T12:00:05Z', 'garbage'].map((ts, n) => ({
    ts,
    at: `2026-03-14T12:00:0${6 + n}Z`,
    k: 'a',
  }));
  const { script } = exported(windowed(events, { source: { skipUnreadable: true } }));
  expect(recordsOf(sqlJob(script, { in: events.map((row) => [1000, row]) }))).toMatchObject([{ n: 1 }]);
});

test('a time in ISO 8601 may later have a fraction of any length', () => {
  const { script } = exported(through([{ ts: '2026-03-14T12:00:05Z', at: 1 }], { type: 'watermark' }));
  const later = ['.1', '.12', '.123456789'].map((fraction) => [
    1000,
    { ts: `2026-03-14T12:00:05${fraction}Z` },
  ]);
  expect(recordsOf(sqlJob(script, { in: later }))).toHaveLength(3);
});

test('a pipeline on another engine is compared, and opened, on Flink', () => {
  const { verdict, pipeline } = exported(job({ run: { engine: 'spark' } }));
  expect([verdict, pipeline.run.engine]).toEqual([expect.stringContaining('does on Flink'), 'flink']);
});

test('a random column is exported, and left out of the comparison', () => {
  const { script, verdict } = exported(through(rows, { type: 'map', dialect: 'sql', set: { id: 'UUID()' } }));
  expect([script.includes('UUID() AS id'), verdict.includes('the same 4 results')]).toEqual([true, true]);
});

test('verify takes a graph through the export that has its nodes, and says when neither does', () => {
  const top = {
    nodes: [
      { id: 'best', type: 'topN', n: 2 },
      { id: 'top', type: 'sink' },
    ],
    edges: [
      { from: 'win', to: 'best' },
      { from: 'best', to: 'top' },
    ],
  };
  const kindOf = (pipeline) => finish(checkOf(pipeline, inlineLoader)).kind;
  expect([job(), withAdded(job(), top)].map(kindOf)).toEqual(['project', 'script']);
  expect(() => kindOf(withAdded(job({ window: { allowedLateness: '5s' } }), top))).toThrow(
    /"best": This is Flink SQL's Top-N.* The SQL export has it, but refuses win: Allowed lateness/,
  );
});

test("a time to live that is not the job's is a hint", () => {
  const total = (id, ttl) => [
    { id: `${id}-key`, type: 'keyBy', field: 'k' },
    { id, type: 'groupBy', ttl, aggregates: [{ fn: 'count', as: 'n' }] },
  ];
  const { script, pipeline } = exported(through(rows, ...total('first', '5s'), ...total('second', '1h')));
  expect(script).toContain("SELECT /*+ STATE_TTL('t' = '1 h') */");
  expect(pipeline.nodes.filter(({ type }) => type === 'groupBy').map(({ ttl }) => ttl)).toEqual(['5s', '1h']);
});

describe('a job that was a script', () => {
  const SCRIPT = `CREATE TABLE t (k STRING) WITH ('connector' = 'kafka', 'topic' = 'shop.t', 'format' = 'json',
    'properties.bootstrap.servers' = 'kafka:9093', 'properties.sasl.jaas.config' = 'hunter2');\nSELECT k FROM t; -- mine`;
  const scripted = sqlJob(SCRIPT, { t: [[1000, { k: 'a' }]] });

  test('is its own text, without its secrets', () => {
    const { script, notes } = exported(scripted);
    expect(script).toBe(SCRIPT.replace('hunter2', '*******'));
    expect(notes.join()).toContain('stars');
  });

  test('keeps a topic pattern, and a sink that is not Kafka, once it is detached', () => {
    const script = `CREATE TABLE t (k STRING) WITH ('connector' = 'kafka', 'topic-pattern' = 't-.*', 'format' = 'json');
      CREATE TABLE db (k STRING) WITH ('connector' = 'jdbc', 'table-name' = 'keys', 'keyfile-json' = 'hunter2');
      INSERT INTO db SELECT k FROM t;`;
    const written = exported(detached(sqlJob(script, { t: [[1000, { k: 'a' }]] }))).script;
    expect(written).toContain("'topic-pattern' = 't-.*'");
    expect(written).toContain("'connector' = 'jdbc',\n  'table-name' = 'keys'");
    expect(written).not.toMatch(/'topic' =|hunter2/);
  });

  test('keeps its formats, hints and other settings once it is detached, until its sink is edited', () => {
    const script = `SET 'state.backend.type' = 'rocksdb';
      CREATE TABLE t (k STRING) WITH ('connector' = 'kafka', 'topic' = 't', 'properties.bootstrap.servers' = 'b:1', 'format' = 'json');
      CREATE TABLE o (k STRING) WITH ('connector' = 'kafka', 'topic' = 'prod', 'format' = 'csv', 'key.fields' = 'k', 'key.format' = 'raw');
      INSERT INTO o SELECT k FROM t UNION ALL SELECT k FROM t /*+ OPTIONS('scan.startup.mode' = 'latest-offset') */;`;
    const graph = detached(sqlJob(script, { t: [[1000, { k: 'a' }]] }));
    const written = exported(graph).script;
    for (const kept of [
      "'rocksdb';",
      "'format' = 'csv',\n  'key.fields' = 'k'",
      "'b:1',\n  'format' = 'json',\n  'scan.startup.mode' = 'latest-offset'",
    ])
      expect(written).toContain(kept);
    expect(written).not.toContain('earliest-offset');
    const edited = exported(withSettings(graph, 'o', { delivery: 'idempotent', idFields: ['k'] }));
    expect(edited.script).toContain("'connector' = 'upsert-kafka',\n  'topic' = 'prod'");
    expect(edited.notes.join()).toContain('o is not as in the script');
  });

  test('keeps the addresses of its tables once it is detached, and no secret', () => {
    const result = exported(detached(scripted));
    expect(result.script).toContain("'properties.bootstrap.servers' = 'kafka:9093'");
    expect(result.script).toContain("'properties.sasl.jaas.config' = '*******'");
    expect(JSON.stringify(result)).not.toContain('hunter2');
  });
});
