import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import { chromium, expect as expectOnScreen } from '@playwright/test';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { cli } from '../../scripts/built.mjs';
import { launchOptions } from '../../scripts/chromium.mjs';
import { onRowsOf } from '../../shared/export/verify/script';
import { withRunSetting } from '../../shared/schema/edits';
import { CASES, readCases } from '../../shared/testing/cases';
import { crashAt } from '../../shared/testing/faults';
import { sqlJob } from '../../shared/testing/sql';
import { App } from '../browser/fixtures';
import { screenOf } from '../browser/screen';
import { tidemark } from '../cli/tidemark';
import { AGREES, onFlink } from './scripts-on-flink';

const NOON = Date.UTC(2026, 2, 14, 12);
const text = (seconds) => new Date(NOON + seconds * 1000).toISOString().replace('T', ' ').slice(0, -1);
const KAFKA = "'connector' = 'kafka', 'format' = 'json'";
const orders = (options = KAFKA, more = '') =>
  `CREATE TABLE orders (id INT, shop STRING, amount DECIMAL(8, 2), ts TIMESTAMP(3), ${more} WATERMARK FOR ts AS ts - INTERVAL '2' SECOND) WITH (${options});`;
/** Arrival, time and partition. Partition 2 falls silent, and the ninth row is late. */
const ROWS = [
  [1, 1, 0],
  [2.05, 2, 1],
  [3, 1, 2],
  [7, 6, 0],
  [12.5, 12, 1],
  [13, 13, 0],
  [19, 18, 1],
  [24, 23, 0],
  [24, 4, 1],
  [26, 26, 1],
  [41, 40, 2],
  [43, 43, 0],
];
const ORDERS = {
  orders: ROWS.map(([at, ts, partition], id) => [
    NOON + at * 1000,
    { id, shop: 'ab'[id % 2], amount: id + 0.25, ts: text(ts) },
    partition,
  ]),
};
const COUNTS = `SELECT window_start, shop, COUNT(*) AS n, SUM(amount) AS total FROM TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY window_start, window_end, shop;`;
const IDLE = "SET 'table.exec.source.idle-timeout' = '3 s';";
const MINI_BATCH = `SET 'table.exec.mini-batch.enabled' = 'true'; SET 'table.exec.mini-batch.allow-latency' = '5 s'; SET 'table.exec.mini-batch.size' = '100'; ${orders()} SELECT shop, COUNT(*) AS n FROM orders GROUP BY shop;`;
const job = (script, tables = ORDERS) => ({ expected: sqlJob(script, tables) });
const held = (script, tables = ORDERS) => ({
  expected: withRunSetting(sqlJob(script, tables), ['end'], 'hold'),
});

/** The first, the middle and the last that write anything, of each file. */
const SPREAD = readdirSync(`${CASES}sql`)
  .filter((file) => file.endsWith('.jsonl'))
  .flatMap((file) => {
    const writing = readCases(`sql/${file.replace('.jsonl', '')}`).filter(({ expected }) =>
      Object.values(expected.sinks ?? {}).some((sink) => Object.values(sink)[0].length > 0),
    );
    return [0, writing.length >> 1, -1]
      .flatMap((place) => writing.at(place) ?? [])
      .map(({ name, sql, tables }) => [`${file}: ${name}`, job(sql, tables)]);
  });

const changelog = (format, key, messages) =>
  job(
    `CREATE TABLE c (id INT, n INT, origin STRING METADATA FROM 'value.${key}', place BIGINT METADATA FROM 'offset') WITH ('connector' = 'kafka', 'format' = '${format}'); SELECT * FROM c;`,
    { c: messages.map((message, at) => [NOON + at * 1000, { table: 'c', ...message }]) },
  );

const AGREEING = [
  ...SPREAD,
  ['partitions, one of them silent', held(orders() + COUNTS)],
  ['an idle timeout', held(IDLE + orders() + COUNTS)],
  [
    'subtasks, one of them with no partition',
    held(
      `${IDLE} SET 'parallelism.default' = '4'; SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE'; ${orders()} ${COUNTS}`,
    ),
  ],
  ['a watermark after each row', job(`SET 'pipeline.auto-watermark-interval' = '0'; ${orders()} ${COUNTS}`)],
  [
    'a connector that makes no watermarks, going idle beside one that does',
    held(
      `${IDLE} ${orders("'connector' = 'filesystem', 'format' = 'json'")} CREATE TABLE live WITH ('connector' = 'kafka') LIKE orders (OVERWRITING OPTIONS);
      CREATE VIEW every_one AS SELECT * FROM orders UNION ALL SELECT * FROM live; ${COUNTS.replace('orders', 'every_one')}`,
      {
        orders: ORDERS.orders.slice(0, 5),
        live: ORDERS.orders.map(([at, row]) => [at, { ...row, ts: text((at - NOON) / 1000 + 9) }]),
      },
    ),
  ],
  [
    'processing time and the clock',
    held(`${orders(KAFKA, 'p AS PROCTIME(),')} SELECT window_end, COUNT(*) AS n FROM TUMBLE(TABLE orders, DESCRIPTOR(p), INTERVAL '10' SECOND) GROUP BY window_start, window_end;
      SELECT id, p, NOW() AS a, CURRENT_TIMESTAMP AS b, LOCALTIMESTAMP AS c, CURRENT_DATE AS d, UNIX_TIMESTAMP() AS e FROM orders;`),
  ],
  [
    'a time to live',
    job(
      `SET 'table.exec.state.ttl' = '10 s'; ${orders()} SELECT shop, COUNT(*) AS n FROM orders GROUP BY shop;`,
    ),
  ],
  [
    'two row times',
    job(
      `${orders()} SELECT a.ts, b.ts AS later FROM orders a JOIN orders b ON a.shop = b.shop AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '9' SECOND;`,
    ),
  ],
  ['made-up rows', job(`${orders("'connector' = 'datagen'")} ${COUNTS}`, {})],
  [
    'Canal',
    changelog('canal-json', 'table', [
      {
        type: 'INSERT',
        data: [
          { id: 1, n: 1 },
          { id: 2, n: 2 },
        ],
      },
      { type: 'UPDATE', data: [{ id: 1, n: 5 }], old: [{ n: 1 }] },
    ]),
  ],
  [
    'Maxwell',
    changelog('maxwell-json', 'table', [
      { type: 'insert', data: { id: 1, n: 1 } },
      { type: 'delete', data: { id: 1, n: 1 } },
    ]),
  ],
  [
    'GoldenGate',
    changelog('ogg-json', 'table', [
      { op_type: 'I', after: { id: 1, n: 1 } },
      { op_type: 'U', before: { id: 1, n: 1 }, after: { id: 1, n: 2 } },
    ]),
  ],
  [
    'a key that is not in the value, and a tombstone',
    job(
      `CREATE TABLE c (k_id INT, n INT, PRIMARY KEY (k_id) NOT ENFORCED) WITH ('connector' = 'upsert-kafka', 'key.format' = 'json', 'key.fields-prefix' = 'k_', 'value.format' = 'json', 'value.fields-include' = 'EXCEPT_KEY'); SELECT * FROM c;`,
      {
        c: [
          [NOON, { n: 1 }, { id: 7 }],
          [NOON + 1, { n: 2 }, { id: 7 }],
          [NOON + 2, null, { id: 7 }],
        ],
      },
    ),
  ],
  [
    'every kind of statement',
    job(`ADD JAR '/no/such.jar'; CREATE FUNCTION f AS 'no.Such'; LOAD MODULE hive;
      CREATE CATALOG shop WITH ('type' = 'none-such'); USE CATALOG shop; CREATE DATABASE sales; USE sales;
      SET 'execution.target' = 'none-such'; SET 'state.backend.type' = 'no.Such'; SET 'table.local-time-zone' = 'Asia/Tokyo'; RESET;
      DROP TABLE orders; ${orders(`${KAFKA}, 'properties.sasl.jaas.config' = 'a;b'`).replace('TABLE', 'TEMPORARY TABLE')}
      CREATE TABLE log (id INT, note STRING, stamp TIMESTAMP_LTZ(3) METADATA FROM 'timestamp') PARTITIONED BY (id) WITH ('connector' = 'none-such');
      CREATE TABLE latest (shop STRING, id INT, PRIMARY KEY (shop) NOT ENFORCED) WITH ('connector' = 'jdbc');
      EXECUTE STATEMENT SET BEGIN
        INSERT INTO log SELECT id, 'a; -- b', CAST(ts AS TIMESTAMP_LTZ(3)) FROM orders /*+ OPTIONS('scan.watermark.idle-timeout' = '1 s') */; -- it's; a comment
        INSERT INTO latest SELECT shop, MAX(id) FROM orders GROUP BY shop;
      END;
      CREATE TABLE copied WITH ('connector' = 'print') AS SELECT id FROM shop.sales.orders;
      CREATE OR REPLACE TABLE copied_too WITH ('connector' = 'print') AS SELECT shop FROM orders`),
  ],
];

const altered = (script, ...edit) => {
  const { expected } = job(script);
  return { expected, scripted: onRowsOf(expected, script.replace(...edit)) };
};

const SAYING = [
  [
    'another watermark delay',
    altered(IDLE + orders() + COUNTS, "'2' SECOND", "'4' SECOND"),
    /agrees on \d of \d+ results, and writes \d .*\nAt 12:00:12\.600 /,
  ],
  [
    'another key of a sink',
    altered(
      `${orders()} CREATE TABLE o (id INT, shop STRING, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'jdbc'); INSERT INTO o SELECT MOD(id, 4), shop FROM orders;`,
      'KEY (id)',
      'KEY (shop)',
    ),
    /agrees on 4 of 4 results, and writes 8 /,
  ],
  [
    'a setting that is not simulated',
    held(MINI_BATCH),
    /agrees on \d of 22 results.*\nAt 12:00:01 .*\nFlink ran with 'table.exec.mini-batch.enabled'/,
  ],
  [
    'no results',
    job(`${orders()} SELECT id FROM orders WHERE id > 99;`),
    /writes nothing, and neither does the replay/,
  ],
  [
    'a random column',
    job(`${orders()} SELECT id, UUID() AS tag FROM orders;`),
    /agrees on 12 of 12 results\.\n.*tag is random, and not compared/,
  ],
  [
    'a random filter',
    job(
      `${orders()} SELECT a.id, b.id AS other FROM orders a, orders b WHERE RAND() * (a.id + b.id) < (a.id + b.id) / 2;`,
    ),
    /cannot tell[^]*RAND\(\) gives other values/,
  ],
  [
    'an order that Flink leaves open',
    altered(
      `${orders()} SELECT FIRST_VALUE(a.id) AS pick FROM orders a JOIN orders b ON a.shop = b.shop GROUP BY b.id;`,
      'FIRST',
      'LAST',
    ),
    /cannot tell[^]*goes by the order of rows that reach it at one instant/,
  ],
  [
    'rows that an idle subtask holds',
    held(`${IDLE} SET 'parallelism.default' = '2'; ${orders()} ${COUNTS}`),
    /cannot tell[^]*ONE_PHASE/,
  ],
  [
    'crashes',
    { expected: withRunSetting(sqlJob(orders() + COUNTS, ORDERS), ['faults'], [crashAt(NOON / 1000 + 20)]) },
    /agrees on (\d+) of \1 results\.\n.*without the crashes/,
  ],
  [
    'a format that is not at hand',
    job(orders("'connector' = 'kafka', 'format' = 'avro'") + COUNTS),
    /agrees on (\d+) of \1 results\.\n.*orders as Tidemark decoded them/,
  ],
  [
    'a refusal',
    job(
      `${orders()}\nSELECT LISTAGG(DISTINCT shop) AS shops FROM HOP(TABLE orders, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '10' SECOND) GROUP BY window_start, window_end;`,
    ),
    /refuses the script.*\nFlink says of the statement at line 2: \S/,
  ],
  [
    'a failure on both sides',
    job(`${orders()} SELECT 1 / (id - 3) AS n FROM orders;`),
    /fails the job, and so does the replay\.\nFlink says: .*by zero\nThe replay says: /,
  ],
  [
    'a failure on Flink alone',
    altered(
      `${orders()} SELECT id, shop FROM orders;`,
      'shop FROM',
      'SUM(1 / (id - 3)) AS n FROM orders GROUP BY id; --',
    ),
    /fails the job, but the replay does not\.\nFlink says at 12:00:07 \(frame \d+\): .*by zero/,
  ],
  [
    'a failure of the replay alone',
    altered(`${orders()} SELECT 1 / (id - 3) AS n FROM orders;`, '- 3', '+ 3'),
    /runs the job, but the replay fails it/,
  ],
  [
    'a value that the format cannot read',
    job(`${orders()} SELECT id FROM orders;`, { orders: [[NOON, { id: 'one', ts: text(0) }]] }),
    /and so does the replay\.\nFlink says: .*\bid\b/,
  ],
];

describe('in one JVM', () => {
  const found = new Map();
  beforeAll(async () => {
    const jobs = [...AGREEING, ...SAYING];
    for (const [index, agreement] of (await onFlink(jobs.map(([, each]) => each))).entries())
      found.set(jobs[index][0], agreement);
  }, 900_000);

  test.each(AGREEING)('real Flink agrees: %s', (name) => expect(found.get(name).said).toMatch(AGREES));

  test.each(SAYING)('verify tells of %s', (name, _, words) => {
    const { said, notes } = found.get(name);
    expect([said, ...notes].join('\n')).toMatch(words);
  });
});

describe('the command', () => {
  const CSV = [
    'id,shop,amount,ts',
    ...ORDERS.orders.map(([, row]) => Object.values({ ...row, shop: `"${row.shop}, ""x"""` }).join()),
  ].join('\n');
  const SCRIPT = `${orders("'connector' = 'filesystem', 'format' = 'csv'")}\n${COUNTS}`;

  test('verifies a script, and finds an altered interval', () => {
    const files = scratch();
    files.write('orders.csv', CSV);
    files.write('job.sql', SCRIPT);
    files.write('other.sql', SCRIPT.replace("'10' SECOND", "'5' SECOND"));
    const same = tidemark(files, 'verify', 'job.sql', '--table', 'orders=orders.csv');
    // Windows from 0, 10, 20 and 40 seconds, each with both shops but the third. No note says that Flink did not read the file's cells.
    expect(same.stdout).toMatch(
      /^Flink 2\.2 agrees on 7 of 7 results\.\nnote: The connectors were replaced.*\n$/,
    );
    expect(same.status).toBe(0);

    tidemark(files, 'new', 'job.sql', '--table', 'orders=orders.csv', '--out', 'job.json');
    const other = tidemark(files, 'verify', 'job.json', '--script', 'other.sql', '--json');
    // The row of 12:00:12 ends the first window. Shop b then has the rows of 2 and 6 seconds, but the shorter window only the first.
    expect(JSON.parse(other.stdout)).toMatchObject({
      flink: '2.2.1',
      results: 7,
      difference: {
        sink: 'result',
        message: expect.stringMatching(/^At 12:00:12 .*"n":2,"total":4.5}.*Flink writes .*"n":1,/),
      },
    });
    expect(other.status).toBe(1);
  });

  test('leaves no rows behind when it is interrupted', async () => {
    const files = scratch();
    mkdirSync(files.path('tmp'));
    const args = [
      'verify',
      files.write('job.sql', SCRIPT),
      '--table',
      `orders=${files.write('orders.csv', CSV)}`,
    ];
    const command = spawn(process.execPath, [cli, ...args], {
      env: { ...process.env, TMPDIR: files.path('tmp') },
    });
    const left = () =>
      readdirSync(files.path('tmp'), { recursive: true }).filter((name) => name.includes('tidemark-flink-'));
    await expect.poll(left, { timeout: 300_000 }).toContainEqual(expect.stringContaining('writes.jsonl'));
    command.kill('SIGINT');
    expect(await once(command, 'exit')).toEqual([null, 'SIGINT']);
    expect(left()).toEqual([]);
  });
});

test('the app verifies a script, can be cancelled, and goes to the frame of a difference', async () => {
  const browser = await chromium.launch(launchOptions());
  const page = await browser.newPage();
  const app = new App(page);
  onTestFinished(async () => {
    await browser.close();
    await app.dispose();
  });
  const see = expectOnScreen.configure({ timeout: 300_000 });
  const { button, scrubber } = screenOf(page);
  const dialog = page.getByRole('dialog', { name: 'Verify on real Flink' });
  const start = async () => {
    await button('Export').click();
    await page.getByRole('menuitem', { name: 'Verify on real Flink…' }).click();
  };
  await app.open(app.write('job.tidemark.json', JSON.stringify(held(MINI_BATCH).expected)));
  await scrubber.waitFor();

  await start();
  await see(dialog).toContainText('Starting Flink');
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await see(dialog).toBeHidden();

  await start();
  // Flink holds the first row back in its batch.
  await see(dialog.getByRole('status', { name: 'Verdict' })).toContainText(
    'At 12:00:01 (frame 1), the replay writes {"shop":"a","n":1}',
  );
  await button('Go to that frame').click();
  await see(scrubber).toHaveAttribute('aria-valuenow', '1');
});
