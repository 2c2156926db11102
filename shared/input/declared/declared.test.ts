import { describe, expect, test } from 'vitest';
import { finish } from '../../base/work';
import { runPipeline } from '../../engine/run';
import { resultOf } from '../../insight/result';
import { withSettings } from '../../schema/edits';
import { runSql, sqlJob } from '../../testing/sql';
import { inlineLoader } from '../inline-loader';

// How single values are read is held to real Flink by the read-… cases in cases/sql/queries.jsonl.

const NOON = Date.UTC(2026, 2, 14, 12);
const job = (columns, query = 'SELECT * FROM t', options = '', connector = 'kafka') =>
  `CREATE TABLE t (${columns}) WITH ('connector' = '${connector}', 'format' = 'json'${options}); ${query}`;
const run = (script, rows) =>
  resultOf(runSql(script, rows && { t: rows.map((row, n) => [NOON + n * 1000, row]) }));
const records = ({ sinks }) => sinks.result.map(({ record }) => record);
const said = ({ findings }, code) =>
  findings.filter((each) => each.code === code).map(({ severity, message }) => `${severity}: ${message}`);

describe('a column that is NULL in every row', () => {
  test.each([
    ['in another case', 'Paid INT', { paid: 1 }, 'Paid', 'paid'],
    ['in another style', 'order_id INT', { orderId: 1 }, 'order_id', 'orderId'],
    ['one level deeper', 'paid INT', { payload: { paid: 1 } }, 'paid', 'payload.paid'],
    ['misspelt', 'ammount INT', { amount: 1 }, 'ammount', 'amount'],
    ['within a ROW', 'a ROW<City STRING>', { a: { city: 'Oslo' } }, 'a.City', 'a.city'],
  ])('names the field that is %s', (_name, columns, row, column, field) => {
    expect(said(run(job(columns), [row, row]), 'null-column')).toEqual([
      `warning: The column ${column} is NULL in all 2 rows, since no row has a field of exactly that name; they have "${field}".`,
    ]);
  });

  test('names the parse error that was ignored', () => {
    const result = run(job('a TIMESTAMP(3)', undefined, ", 'json.ignore-parse-errors' = 'true'"), [
      { a: '2026-03-14T12:00:00Z' },
    ]);
    expect(said(result, 'null-column')[0]).toMatch(
      /^warning: .*parse errors are ignored.*declare it TIMESTAMP_LTZ\(3\) and give the table .* = 'ISO-8601'\.$/,
    );
  });

  test('is only worth a notice if the rows say null, and nothing if one has a value', () => {
    expect(said(run(job('a INT'), [{ a: null }]), 'null-column')[0]).toMatch(/^notice/);
    expect(said(run(job('a INT'), [{}, { a: 1 }]), 'null-column')).toEqual([]);
  });
});

describe('a row time', () => {
  const timed = (expression, type = 'BIGINT') =>
    job(`n ${type}, ts AS ${expression}, WATERMARK FOR ts AS ts`);

  test('that is NULL fails the job at its row, with the value that made it so', () => {
    const script = timed("TO_TIMESTAMP(n, 'yyyy-MM-dd HH:mm:ss')", 'STRING');
    expect(() => run(script, [{ n: '2026-03-14 12:00:00' }, { n: 'soon' }])).toThrow(
      /row 2: Flink would fail the job.*NULL when n is "soon"/,
    );
    expect(() => run(script, [{ N: 'a' }])).toThrow(/No row has a field "n"\. Did you mean "N"\?/);
  });

  test('is in the unit that the table says, and a warning tells of 1970', () => {
    const result = run(timed('TO_TIMESTAMP_LTZ(n, 3)'), [{ n: NOON / 1000 }]);
    expect(records(result)[0].ts).toBe(NOON / 1000);
    expect(said(result, 'time-unit')[0]).toMatch(/^warning: The row time ts is in the year 1970/);
  });
});

test("Kafka's envelope gives METADATA columns and the fields of the key", () => {
  const columns = "k_id INT, p INT METADATA FROM 'partition', `offset` BIGINT METADATA VIRTUAL, v STRING";
  const options =
    ", 'key.format' = 'json', 'key.fields' = 'k_id', 'key.fields-prefix' = 'k_', 'value.fields-include' = 'EXCEPT_KEY'";
  const events = [{ v: 'a', kafka: { timestamp: NOON, partition: 0, offset: 7, key: '{"id": 3}' } }];
  const pipeline = withSettings(sqlJob(job(columns, undefined, options)), 't', { events });
  expect(resultOf(finish(runPipeline(pipeline, inlineLoader))).sinks.result).toMatchObject([
    { at: NOON, record: { k_id: 3, p: 0, offset: 7, v: 'a' } },
  ]);
});

test('what Flink leaves undefined, and what Tidemark cuts off, is said', () => {
  const result = run(job('a INT NOT NULL, b TIMESTAMP(6)'), [{ a: 1, b: '2026-03-14 12:00:00.000001' }, {}]);
  expect(said(result, 'null-in-not-null')[0]).toMatch(
    /^warning: a is declared NOT NULL, but is NULL in row 2/,
  );
  expect(said(result, 'cut-digits')).toHaveLength(1);
});

test('values that are too large for their DECIMAL are counted', () => {
  expect(
    said(run(job('a DECIMAL(3, 2)'), [{ a: 1.5 }, { a: 51.76 }, { a: 10 }]), 'values-read-as-null'),
  ).toEqual([
    'warning: 2 values of a are read as NULL, the first in row 2: 51.76 does not fit DECIMAL(3, 2). Declare more digits.',
  ]);
});

test("of a dump of several topics the table's own is read, and of another topic's, all", () => {
  const events = ['a', 'b', 'a'].map((topic, n) => ({
    n: topic === 'a' ? n : 'other',
    kafka: { timestamp: NOON, topic },
  }));
  const read = (topic, rows) =>
    resultOf(
      finish(
        runPipeline(
          withSettings(sqlJob(job('n INT', undefined, `, 'topic' = '${topic}'`)), 't', { events: rows }),
          inlineLoader,
        ),
      ),
    );
  expect(records(read('a', events))).toEqual([{ n: 0 }, { n: 2 }]);
  expect(said(read('a', events), 'other-topics')).toHaveLength(1);
  expect(records(read('c', events.slice(0, 1)))).toEqual([{ n: 0 }]);
  expect(said(read('a', events.slice(0, 1)), 'other-topics')).toEqual([]);
  expect(said(read('c', events.slice(0, 1)), 'other-topics')).toEqual([
    `notice: The table reads the topic "c", but the dump is of "a". All its rows are read as the table's.`,
  ]);
});

describe('made-up rows', () => {
  const count =
    "SELECT COUNT(*) AS n FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' HOUR) GROUP BY window_start, window_end";

  test.each([
    'ts TIMESTAMP(3)',
    "ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'",
    'ts AS LOCALTIMESTAMP',
    'n BIGINT, ts AS TO_TIMESTAMP_LTZ(n, 0)',
    'n BIGINT, ts AS TO_TIMESTAMP(FROM_UNIXTIME(n / 1000))',
    "s STRING, ts AS TO_TIMESTAMP(s, 'yyyy-MM-dd''T''HH:mm:ss''Z''')",
    '`sent.ms` BIGINT, ts AS TO_TIMESTAMP_LTZ(`sent.ms`, 3)',
    'r ROW<ms BIGINT>, ts AS TO_TIMESTAMP_LTZ(r.ms, 3)',
  ])('fill several windows, are marked, and raise no warning, with %s', (columns) => {
    const result = run(
      `SET 'parallelism.default' = '3'; ${job(`${columns}, WATERMARK FOR ts AS ts - INTERVAL '5' SECOND`, count)}`,
    );
    expect(records(result).length).toBeGreaterThanOrEqual(5);
    expect(records(result).reduce((sum, { n }) => sum + n, 0)).toBe(300);
    expect(said(result, 'made-up-rows')).toHaveLength(1);
    expect(result.findings.filter(({ severity }) => severity !== 'notice')).toEqual([]);
  });

  test("pass the job's conditions, and are the same each time", () => {
    const script = job('kind STRING, n INT', "SELECT * FROM t WHERE kind = 'refund' AND n > 5000");
    expect(records(run(script)).length).toBeGreaterThan(20);
    expect(records(run(script))).toEqual(records(run(script)));
  });

  test("follow datagen's options", () => {
    const options =
      ", 'fields.id.kind' = 'sequence', 'fields.id.start' = '5', 'fields.id.end' = '8', 'fields.n.min' = '70', 'fields.n.max' = '71', 'rows-per-second' = '2'";
    const { result } = run(job('id INT, n INT', undefined, options, 'datagen')).sinks;
    expect(result.map(({ at, record }) => [at - result[0].at, record.id])).toEqual([
      [0, 5],
      [500, 6],
      [1000, 7],
      [1500, 8],
    ]);
    for (const { record } of result) expect([70, 71]).toContain(record.n);
  });
});
