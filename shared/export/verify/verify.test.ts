import { describe, expect, test } from 'vitest';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { withRunSetting, withSettings } from '../../schema/edits';
import { sqlJob } from '../../testing/sql';
import { checkOf } from '.';
import { resultsOf } from '../compare/results';
import { describeVerdict, detailsOf, isAgreed } from './verdict';

const table = (options = "'connector' = 'kafka', 'format' = 'json'") =>
  `CREATE TABLE t (id INT, k STRING) WITH (${options});`;
const ROWS = {
  t: [
    [1000, { id: 1, k: 'a' }],
    [2000, { id: 2, k: 'a' }],
  ],
};
const check = (script, rows = ROWS, other?) => finish(checkOf(sqlJob(script, rows), inlineLoader, other));
const planOf = ({ files }) => JSON.parse(files['plan.json'].join(''));
const logOf = ({ files }) =>
  files['log-0.jsonl']
    .join('')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const write = (at, change, record, sink = 'result') => ({ sink, at, change, record });
const said = (agreement) => [describeVerdict(agreement), ...detailsOf(agreement)];
const ENDED = { flink: '2.2.1' };

describe('what Flink is given', () => {
  test('has each statement as it was written, and the inserts of a set together', () => {
    const inserts = [
      "INSERT INTO o SELECT id, 'a; -- b' /* c; */ FROM t",
      "insert into o SELECT * FROM t /*+ OPTIONS('topic' = 'x') */",
    ];
    const like = "CREATE TABLE o WITH ('connector' = 'print') LIKE t (EXCLUDING ALL)";
    for (const opening of ['BEGIN STATEMENT SET;', 'EXECUTE STATEMENT SET BEGIN']) {
      const { steps } = planOf(
        check(`${table()} ${like}; ${opening} ${inserts.join('; -- INSERT\n')}; END; SELECT 1 FROM t`),
      );
      expect(steps).toEqual([[table().slice(0, -1)], [like], inserts, ['SELECT 1 FROM t']]);
    }
  });

  test('has nothing that loads code or names a place', () => {
    const settings = [
      'execution.target',
      'execution.checkpointing.dir',
      'metrics.reporter.x.factory.class',
      'pipeline.jars',
      'state.backend.type',
      'table.resources.download-dir',
      'table.catalog-store.kind',
      'table.catalog-modification.listeners',
    ];
    const prepared =
      check(`ADD JAR 'f.jar'; CREATE FUNCTION f AS 'F'; LOAD MODULE m; CREATE CATALOG c WITH ('type' = 'hive');
      ${settings.map((key) => `SET '${key}' = 'x';`).join('')} SET 'table.exec.state.ttl' = '1 h'; USE CATALOG c; DROP TABLE t; ${table()} SELECT * FROM t`);
    const { steps, databases } = planOf(prepared);
    expect(steps.flat()).toEqual([
      "SET 'table.exec.state.ttl' = '1 h'",
      'USE CATALOG c',
      table().slice(0, -1),
      'SELECT * FROM t',
    ]);
    expect(databases).toEqual([['c', 'default']]);
    expect(prepared.judge(ENDED, []).notes[0]).toMatch(/^Both sides ran without 'table.resources/);
  });

  test("has no secret, but a format's options", () => {
    const options =
      "'connector' = 'kafka', 'format' = 'debezium-json', 'debezium-json.timestamp-format.standard' = 'ISO-8601', 'password' = 'hunter2'";
    const prepared = check(
      `SET 's3.secret-key' = 'hunter2'; ${table(options)} SELECT * FROM t /*+ OPTIONS('token' = 'hunter2') */`,
      { t: [[1, { op: 'c', after: { id: 1 } }]] },
    );
    expect(JSON.stringify(prepared.files)).not.toContain('hunter2');
    expect(planOf(prepared).steps[0][0]).toContain("'ISO-8601'");
  });

  test('has the text of each message, those that Tidemark cannot read too, in order of arrival', () => {
    const prepared = check(`${table()} SELECT * FROM t`, {
      t: [
        [2000, { id: '1', more: [1] }, 1],
        [3000, { id: 'x' }, 1],
        [1000, { id: 3 }, 0],
      ],
    });
    expect(logOf(prepared)).toEqual([
      { at: 1000, partition: 0, value: '{"id":3}' },
      { at: 2000, partition: 1, value: '{"id":"1","more":[1]}' },
      { at: 2000, partition: 1, value: '{"id":"x"}' },
    ]);
  });

  test('has decoded rows where the format is not at hand, and upserts before they are normalised', () => {
    const script = `CREATE TABLE t (id INT, k STRING, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'upsert-kafka', 'value.format' = 'avro'); SELECT * FROM t`;
    const prepared = check(script, {
      t: [
        [1, { id: '1', k: 'a' }],
        [2, { id: 1, k: 'a' }],
        [3, null, { id: 1 }],
      ],
    });
    expect(logOf(prepared).map(({ change, columns }) => [change, columns])).toEqual([
      [2, { id: 1, k: 'a' }],
      [2, { id: 1, k: 'a' }],
      [3, { id: 1, k: null }],
    ]);
    expect(prepared.judge(ENDED, []).notes[0]).toContain('rows of t as Tidemark decoded them');
  });

  test('is refused if the row that fails the job cannot be handed over', () => {
    expect(() =>
      check(`${table("'connector' = 'kafka', 'format' = 'csv'")} SELECT * FROM t`, { t: [[1, { id: 'x' }]] }),
    ).toThrow(/Flink would fail/);
  });

  test("is another script on the job's rows, made-up ones too", () => {
    const windows = (
      size,
    ) => `CREATE TABLE t (ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('connector' = 'datagen');
      SELECT COUNT(*) FROM t GROUP BY TUMBLE(ts, INTERVAL '${size}' MINUTE)`;
    expect(logOf(check(windows(1), {}, windows(30)))).toEqual(logOf(check(windows(1), {})));
    expect(logOf(check(windows(30), {}))).not.toEqual(logOf(check(windows(1), {})));
    expect(() =>
      check(`${table()} SELECT * FROM t`, ROWS, `${table().replace(' t (id', ' u (n')} SELECT * FROM u`),
    ).toThrow(/reads a table u, for which this job has no rows/);
  });
});

describe('a result', () => {
  const brief = (results) =>
    results.map(
      ({ at, isRemoval, record }) => `${at}${isRemoval ? '-' : '+'}${Object.values(record).join('')}`,
    );

  test('with no key is what an instant adds or takes back, net', () => {
    const writes = [
      write(1, '+I', { n: 1 }),
      write(1, '-U', { n: 1 }),
      write(1, '+U', { n: 2 }),
      write(1, '+I', { n: 2 }),
      write(2, '-D', { n: 2 }),
    ];
    expect(brief(resultsOf(writes, new Map()))).toEqual(['1+2', '1+2', '2-2']);
  });

  test('with a key is a row that an instant leaves changed', () => {
    const writes = [
      write(1, '+I', { k: 'a', n: 1 }),
      write(1, '+U', { k: 'a', n: 2 }),
      write(2, '-U', { k: 'a', n: 2 }),
      write(2, '+U', { k: 'a', n: 2 }),
      write(3, '-D', { k: 'a' }),
      write(4, '-D', { k: 'b' }),
    ];
    expect(brief(resultsOf(writes, new Map([['result', ['k']]])))).toEqual(['1+a2', '3-a2']);
  });
});

describe('the verdict', () => {
  const COUNT = `${table()} SELECT k, COUNT(*) AS n FROM t GROUP BY k`;
  const RIGHT = [
    write(1000, '+I', { k: 'a', n: 1 }),
    write(2000, '-U', { k: 'a', n: 1 }),
    write(2000, '+U', { k: 'a', n: 2 }),
  ];

  test('counts the results, and names the first that differs with its frame', () => {
    const { judge } = check(COUNT);
    expect(said(judge(ENDED, RIGHT))).toEqual(['Flink 2.2 agrees on 3 of 3 results.']);
    const wrong = judge(ENDED, RIGHT.with(2, write(2000, '+U', { k: 'a', n: 3 })));
    expect(said(wrong)).toEqual([
      'Flink 2.2 agrees on 2 of 3 results, and writes 1 that the replay does not.',
      `At 00:00:02 (frame ${wrong.difference.frame}), the replay writes {"k":"a","n":2} to result, and Flink writes {"k":"a","n":3}.`,
    ]);
    expect(said(judge(ENDED, RIGHT.toSpliced(1, 1)))[1]).toMatch(
      /replay takes back {"k":"a","n":1} from result, and Flink takes back nothing like it/,
    );
    expect(said(judge(ENDED, RIGHT.with(0, { ...RIGHT[0], at: 1500 })))[1]).toMatch(
      /^At 00:00:01 .*the replay writes .*, and Flink does so only at 00:00:01.500.$/,
    );
  });

  test.each([
    ['id', 7, "x is 1 in the replay's and 7 in Flink's. In the replay, the row is {"],
    ['ARRAY[MAP[k, 0], MAP[k, id]]', [{ a: 0 }, { a: 7 }], "x[2].a is 1 in the replay's and 7 in Flink's."],
    [
      "REPEAT('y', 300) || k",
      `${'y'.repeat(300)}b`,
      'x is …yyyyyyyyyya" in the replay\'s and …yyyyyyyyyyb" in',
    ],
    [
      'ARRAY[1, 2, 3, 4, 5]',
      [0, 0, 0, 0, 0],
      "x[3] is 3 in the replay's and 0 in Flink's; and they differ in 2 more values.",
    ],
  ])('names what differs in a long row: %s', (expression, x, words) => {
    const { judge } = check(`${table()} SELECT REPEAT('x', 300) AS pad, ${expression} AS x FROM t`);
    expect(judge(ENDED, [write(1000, '+I', { pad: 'x'.repeat(300), x })]).difference.message).toContain(
      words,
    );
  });

  describe('on amounts that are a cent apart', () => {
    const [AMOUNT, NEXT] = [123456789013.25, 123456789013.26];
    const into = (type, value) =>
      `${table()} CREATE TABLE o (x ${type}) WITH ('connector' = 'print'); INSERT INTO o SELECT ${value} FROM t WHERE id = 1`;
    const agreed = ({ judge }, x) => judge(ENDED, [write(1000, '+I', { x }, 'o')]).agreed;

    test.each([
      ['DECIMAL(20, 2)', `${AMOUNT}`, (x) => x],
      ['DECIMAL(20, 2)', `CAST(${AMOUNT} AS DOUBLE)`, (x) => x],
      ['ARRAY<DECIMAL(20, 2)>', `ARRAY[${AMOUNT}]`, (x) => [x]],
      ['MAP<STRING, DECIMAL(20, 2)>', `MAP[k, ${AMOUNT}]`, (a) => ({ a })],
      ['ROW<n INT, d DECIMAL(20, 2)>', `ROW(id, ${AMOUNT})`, (d) => ({ n: 1, d })],
    ])('tells them apart in %s, from %s', (type, value, holding) => {
      const prepared = check(into(type, value));
      expect([AMOUNT, NEXT].map((x) => agreed(prepared, holding(x)))).toEqual([1, 0]);
    });

    test('does not where either side has a DOUBLE', () => {
      const [decimal, double] = ['DECIMAL(20, 2)', 'DOUBLE'].map((type) => into(type, AMOUNT));
      for (const [own, other] of [[double], [decimal, double], [double, decimal]])
        expect(agreed(check(own, ROWS, other), NEXT)).toBe(1);
    });

    test('counts an update by a cent as a result', () => {
      const query = `SELECT k, MAX(${AMOUNT} + id * 0.01) AS x FROM t GROUP BY k`;
      const keyed = `CREATE TABLE o (k STRING, x DECIMAL(20, 2), PRIMARY KEY (k) NOT ENFORCED) WITH ('connector' = 'print'); INSERT INTO o`;
      const resultsOf = (script) => check(`${table()} ${script}`).judge(ENDED, []).results;
      expect([resultsOf(query), resultsOf(`${keyed} ${query}`)]).toEqual([3, 2]);
    });
  });

  test('is no agreement if Flink fails, even after the last result', () => {
    const agreement = check(COUNT).judge({ ...ENDED, cause: 'Boom', at: 2000 }, RIGHT);
    expect(isAgreed(agreement)).toBe(false);
    expect(said(agreement)).toEqual([
      'Flink 2.2 fails the job, but the replay does not.',
      expect.stringMatching(/^Flink says at 00:00:02 \(frame \d+\): Boom$/),
    ]);
  });

  test('says that nothing was compared where nothing is written', () => {
    expect(said(check(`${table()} SELECT * FROM t WHERE id > 9`).judge(ENDED, []))[0]).toMatch(
      /no result was compared/,
    );
  });

  test('leaves out a random column, and no other', () => {
    const { judge } = check(`${table()} SELECT id, UUID() AS tag FROM t`);
    const writes = [1, 2].map((id) => write(id * 1000, '+I', { id, tag: 'any' }));
    expect(judge(ENDED, writes)).toMatchObject({
      agreed: 2,
      notes: expect.arrayContaining(['In result, tag is random, and not compared.']),
    });
    expect(judge(ENDED, writes.with(0, write(1000, '+I', { id: 5 }))).agreed).toBe(1);
  });

  test('puts a sure difference before an earlier one that is in doubt', () => {
    const { judge } = check(`${table()} SELECT id FROM t WHERE RAND() < id; SELECT id FROM t WHERE id = 2`);
    expect(judge(ENDED, [write(2000, '+I', { id: 2 }, 'result_2')]).doubt).toMatch(/^RAND\(\)/);
    const sure = judge(ENDED, []);
    expect([sure.difference.sink, sure.doubt]).toEqual(['result_2', undefined]);
  });

  test.each([
    [[1, 9, 8.5], /Whether it pairs with itself/],
    [[1, 8, 9], undefined],
  ])('doubts a self-join only if a row is late: %j', (seconds, doubt) => {
    const script = `CREATE TABLE t (n BIGINT, ts AS TO_TIMESTAMP_LTZ(n, 3), WATERMARK FOR ts AS ts) WITH ('connector' = 'kafka', 'format' = 'json');
      SELECT a.n FROM t a JOIN t b ON a.n = b.n AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '5' SECOND`;
    const agreement = check(script, {
      t: seconds.map((second, at) => [at * 1000, { n: second * 1000 }]),
    }).judge(ENDED, []);
    expect(agreement.doubt).toEqual(doubt && expect.stringMatching(doubt));
  });

  const TIMED = `CREATE TABLE t (n BIGINT, ts AS TO_TIMESTAMP_LTZ(n, 3), WATERMARK FOR ts AS ts) WITH ('connector' = 'kafka', 'format' = 'json');
    CREATE VIEW v AS SELECT window_time AS ts, COUNT(*) AS n FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '5' SECOND) GROUP BY window_start, window_end, window_time;`;
  const [WIDE, IDLE, ONE_PHASE] = [
    "SET 'parallelism.default' = '2';",
    "SET 'table.exec.source.idle-timeout' = '9 s';",
    "SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE';",
  ];
  const TWICE = "SELECT SUM(n) FROM v GROUP BY TUMBLE(ts, INTERVAL '10' SECOND)";

  test.each([
    [WIDE, 'SELECT n FROM v', [1, 2, 3], undefined],
    [WIDE, 'SELECT n FROM v', [1, 3, 2], /in each subtask of the source/],
    [IDLE, TWICE, [1, 3, 2], undefined],
    [WIDE + IDLE + ONE_PHASE, 'SELECT n FROM v', [1, 2, 3], undefined],
    [WIDE + IDLE + ONE_PHASE, TWICE, [1, 2, 3], /wake from idleness/],
    ["SET 'table.exec.state.ttl' = '1 s';", 'SELECT n FROM t ORDER BY n LIMIT 2', [1, 2, 3], /in a cache/],
  ])('doubts only what is open: %s %s %j', (settings, query, seconds, doubt) => {
    const rows = { t: seconds.map((second, at) => [at * 1000, { n: second * 1000 }]) };
    const agreement = check(settings + TIMED + query, rows).judge(ENDED, []);
    expect(agreement.difference).toBeDefined();
    expect(agreement.doubt).toEqual(doubt && expect.stringMatching(doubt));
  });

  test('names what both sides ran without', () => {
    const pipeline = withRunSetting(
      withSettings(sqlJob(COUNT, ROWS), 'result', { cost: '1s' }),
      ['engine'],
      'spark',
    );
    const agreement = finish(checkOf(pipeline, inlineLoader)).judge(ENDED, RIGHT);
    expect(agreement.agreed).toBe(3);
    expect(agreement.notes.join()).toMatch(/set to Spark.*without the costs/);
  });
});
