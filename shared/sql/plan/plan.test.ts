import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { frozen, readReprocess } from '../../graph/reprocess-settings';
import { resultOf } from '../../insight/result';
import { runSql, sqlJob } from '../../testing/sql';
import { readScript, withScript } from '..';

const table = (options = '', connector = 'kafka') =>
  `CREATE TABLE orders (shop STRING, n INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
WITH ('connector' = '${connector}', 'format' = 'json'${options});\n`;
const ALL = 'SELECT * FROM orders;';
const nodeOf = (script, id) => sqlJob(script).nodes.find((node) => node.id === id);
const NOON = Date.UTC(2026, 2, 14, 12);
const clock = (second) => new Date(NOON + second * 1000).toISOString().replace('T', ' ').slice(0, -1);

describe('the graph', () => {
  const script = `${table()}CREATE VIEW big AS SELECT * FROM orders WHERE n > 5;
CREATE TABLE totals (shop STRING, total INT) WITH ('connector' = 'print');
INSERT INTO totals SELECT shop, SUM(n) FROM TUMBLE(TABLE big, DESCRIPTOR(ts), INTERVAL '1' MINUTE)
GROUP BY shop, window_start, window_end;
SELECT * FROM big;`;

  test('is the one that a person would draw, and each node knows its SQL', () => {
    const { ranges } = readScript(script);
    const sql = (id) => script.slice(ranges.get(id)[0].from, ranges.get(id)[0].to).slice(0, 25);
    expect(sqlJob(script).nodes.map(({ id, type, label = id }) => [type, label, sql(id)])).toEqual([
      ['source', 'orders', 'CREATE TABLE orders (shop'],
      ['watermark', 'orders watermark', 'WATERMARK FOR ts AS ts - '],
      ['filter', 'big WHERE', 'WHERE n > 5'],
      ['keyBy', 'totals GROUP BY', 'GROUP BY shop, window_sta'],
      ['window', 'totals TUMBLE', 'TUMBLE(TABLE big, DESCRIP'],
      ['select', 'totals SELECT', 'SELECT shop, SUM(n)'],
      ['sink', 'totals', 'totals'],
      ['sink', 'result', 'SELECT * FROM big'],
    ]);
  });

  test("of each example is its script's plan", () => {
    const folder = new URL('../../../examples/', import.meta.url);
    const examples = readdirSync(folder)
      .filter((file) => file.endsWith('.tidemark.json'))
      .map((file) => JSON.parse(readFileSync(new URL(file, folder), 'utf8')));
    const scripted = examples.filter((example) => example.script);
    expect(scripted).toHaveLength(3);
    for (const example of scripted) expect(withScript(example, example.script)).toEqual(example);
  });
});

describe('settings', () => {
  test('of the job reach the run, its sources and their watermarks', () => {
    const script = `SET 'parallelism.default' = '4'; SET 'execution.checkpointing.interval' = '1min';
SET execution.checkpointing.unaligned.enabled = true; SET 'table.exec.source.idle-timeout' = '30000';
SET 'pipeline.auto-watermark-interval' = '1 s'; ${table()}${ALL}`;
    expect(sqlJob(script).run).toEqual({ parallelism: 4, checkpointEvery: '1m', unaligned: true });
    expect(nodeOf(script, 'orders').parallelism).toBe(4);
    expect(nodeOf(script, 'orders-watermark')).toMatchObject({
      delay: '5s',
      idleAfter: '30s',
      emitEvery: '1s',
    });
  });

  test("of a hint override the table's, which override the job's", () => {
    const start = `SET 'table.exec.source.idle-timeout' = '1h'; ${table(", 'scan.watermark.idle-timeout' = '1min'")}`;
    const hinted = "SELECT * FROM orders /*+ OPTIONS('scan.watermark.idle-timeout' = '5s') */";
    const watermarks = sqlJob(`${start}${ALL}${hinted}`).nodes.filter(({ type }) => type === 'watermark');
    expect(watermarks.map(({ idleAfter }) => idleAfter)).toEqual(['1m', '5s']);
  });

  test('make a sink transactional', () => {
    const sink =
      "CREATE TABLE s WITH ('sink.delivery-guarantee' = 'exactly-once', 'properties.transaction.timeout.ms' = '60000') LIKE orders;";
    expect(nodeOf(`${table()}${sink} INSERT INTO s ${ALL}`, 's')).toMatchObject({
      delivery: 'transactional',
      transactionTimeout: '1m',
    });
  });

  test('decide whether a row is late behind another of the same instant', () => {
    const count =
      "SELECT COUNT(*) AS n FROM TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY window_start, window_end";
    const late = (script) =>
      runSql(script + count, { orders: [20, 1].map((second) => [NOON, { ts: clock(second) }]) }).droppedLate;
    expect(late(table())).toBe(0);
    expect(
      late(table(", 'scan.watermark.emit.strategy' = 'on-event', 'scan.watermark.idle-timeout' = '1min'")),
    ).toBe(1);
    expect(late(table('', 'filesystem'))).toBe(1);
  });

  test('that are not simulated are named, without their values', () => {
    const script = `SET 'pipeline.name' = 'a';\nSET 'table.exec.mini-batch.size' = '77';\nSET 'table.exec.source.idle_timeout' = '1s';
${table(", 'scan.startup.mode' = 'latest-offset'")}${ALL}\nSET 'parallelism.default' = '2';`;
    const notes = resultOf(runSql(script)).findings.filter(({ code }) => code === 'ignored-setting');
    expect(notes.map(({ line, message }) => `Line ${line}: ${message}`)).toEqual([
      "Line 2: 'table.exec.mini-batch.size' is not simulated, and could change the results of the real job.",
      `Line 3: 'table.exec.source.idle_timeout' is not simulated, and could change the results of the real job. Did you mean "table.exec.source.idle-timeout"?`,
      "Line 7: 'parallelism.default' is set after the last query, so it has no effect, in Flink or here. Move it up.",
      "Line 5: 'scan.startup.mode' is not simulated, and could change the results of the real job.",
    ]);
  });
});

test('processing time is read where it is used', () => {
  const script = `CREATE TABLE t (n INT, seen AS PROCTIME());
SELECT window_end, SUM(n) AS n FROM TUMBLE(TABLE t, DESCRIPTOR(seen), INTERVAL '10' SECOND) GROUP BY window_start, window_end;
SELECT seen, SUM(n) OVER (ORDER BY seen) AS n FROM t;`;
  const { sinks } = resultOf(
    runSql(script, { t: [1, 4, 12].map((second) => [NOON + second * 1000, { n: second }]) }),
  );
  // The second window is still open when the input ends, and Flink loses it.
  expect(sinks.result.map(({ record }) => record)).toEqual([{ window_end: NOON + 10_000, n: 5 }]);
  expect(sinks.result_2.map(({ record }) => [record.seen - NOON, record.n])).toEqual([
    [1000, 1],
    [4000, 5],
    [12_000, 17],
  ]);
});

test.each([
  ["CREATE FUNCTION f AS 'a.B'; SELECT f(n) FROM orders", 'f(n)', /user's function, such as f/],
  ["SET 'execution.runtime-mode' = 'batch'", "'execution.runtime-mode' = 'batch'", /Batch engine/],
  [
    "SELECT * FROM orders /*+ OPTIONS('format' = 'changelog-json') */",
    "'format' = 'changelog-json'",
    /updates and deletes/,
  ],
])("%s is refused as a limit of Tidemark's", (query, place, cause) => {
  const script = table() + query;
  const { message, inScript } = readScript(script).problem;
  expect(script.slice(inScript.from, inScript.to)).toBe(place);
  expect(message).toMatch(cause);
  expect(message).toContain('a limit of Tidemark');
});

test('a warning tells of the week that Flink takes for an hour', () => {
  const { findings } = resultOf(runSql(`${table()}SELECT ts + INTERVAL '2' WEEKS FROM orders`));
  expect(findings[0]).toMatchObject({ code: 'misread-interval', severity: 'warning', line: 3 });
});

describe('a finding says where the real job may differ:', () => {
  const insert = (options, key = '') =>
    `${table()}CREATE TABLE s (n INT${key}) WITH (${options}); INSERT INTO s SELECT n FROM orders;`;

  test.each([
    [
      `${table()}SET 'table.local-time-zone' = 'Asia/Tokyo'; ${ALL} RESET; ${ALL}`,
      'warning',
      /runs result with another 'table.local-time-zone'/,
    ],
    [insert("'connector' = 'filesystem'"), 'warning', /only at a checkpoint, and the script sets no/],
    [
      insert("'connector' = 'kafka', 'sink.delivery-guarantee' = 'exactly-once'"),
      'warning',
      /commits the rows of s only at a checkpoint/,
    ],
    [
      "SET 'execution.checkpointing.interval' = '1min';" +
        insert(
          "'connector' = 'upsert-kafka', 'sink.delivery-guarantee' = 'exactly-once'",
          ' PRIMARY KEY NOT ENFORCED',
        ),
      'notice',
      /only at each checkpoint/,
    ],
    [table('', 'pulsar') + ALL, 'notice', /does not know the connector of orders/],
    [
      table(", 'scan.watermark.idle-timout' = '1s'") + ALL,
      'notice',
      /Did you mean "scan.watermark.idle-timeout"/,
    ],
    [
      `${table()}SELECT n FROM (SELECT n, CAST(shop AS INT) AS id FROM orders)`,
      'warning',
      /id cannot be computed for 300 rows.*cannot tell/,
    ],
  ])('%s', (script, severity, message) => {
    expect(resultOf(runSql(script)).findings).toContainEqual(
      expect.objectContaining({ severity, message: expect.stringMatching(message) }),
    );
  });
});

test('a row that the job discards by its key is not late at the window', () => {
  const orders = [
    ['a', 1],
    ['a', 30],
    ['b', 2],
  ].map(([shop, second], n) => [NOON + n * 1000, { shop, ts: clock(second) }]);
  const counts =
    "SELECT COUNT(*) FROM TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY shop, window_start, window_end";
  expect(
    ['', " HAVING shop = 'a'"].map((having) => runSql(table() + counts + having, { orders }).droppedLate),
  ).toEqual([1, 0]);
});

test('values that double from view to view are refused', () => {
  const views = Array.from(
    { length: 40 },
    (_, n) => `CREATE VIEW v${n + 1} AS SELECT ARRAY[a, a] AS a FROM v${n};`,
  );
  const script = `${table()}CREATE VIEW v0 AS SELECT n AS a FROM orders; ${views.join('')} SELECT * FROM v40`;
  expect(() => runSql(script)).toThrow(/more than 5,000,000 characters and items/);
});

test('beside a real table, made-up rows start with it, and no cause is claimed', () => {
  const script = `${table()}${table().replace('orders', 'paid')}
SELECT a.n FROM orders a JOIN paid b ON a.shop = b.shop AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '1' SECOND`;
  const run = runSql(script, { paid: [[NOON, { shop: 'real', n: 1, ts: clock(0) }]] });
  expect(run.arrivals[0]).toBe(NOON);
  expect(resultOf(run).findings).toMatchObject([
    { code: 'made-up-rows', severity: 'warning', node: 'orders' },
  ]);
});

test("a reprocessing's earlier version keeps its own columns", () => {
  const job = sqlJob(`${table()}SELECT shop FROM orders`);
  const renamed = withScript(
    { ...job, reprocess: { kind: 'lambda', before: frozen(job) } },
    job.script.replaceAll('shop', 'store'),
  );
  expect(readReprocess(renamed).before.nodes[0].columns[0].name).toBe('shop');
});
