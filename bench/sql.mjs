import { deepStrictEqual } from 'node:assert';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cli } from '../scripts/built.mjs';
import { scriptOnFlink } from './flink.mjs';
import { measure, median, totalsOf } from './measure.mjs';
import { writeCells } from './workload.mjs';

/** The workload's job. The extra millisecond makes its watermark that of the drawn one. */
const JOB = `CREATE TABLE payments (
  ts BIGINT,
  card STRING,
  amount INT,
  row_time AS TO_TIMESTAMP_LTZ(ts, 3),
  WATERMARK FOR row_time AS row_time - INTERVAL '5.001' SECOND
) WITH ('connector' = 'kafka', 'topic' = 'payments', 'format' = 'csv');

SELECT card, window_start, window_end, COUNT(*) AS n, SUM(amount) AS total
FROM TUMBLE(TABLE payments, DESCRIPTOR(row_time), INTERVAL '1' MINUTE)
GROUP BY card, window_start, window_end;
`;

/** Seconds for the drawn job and for the same in SQL, by turns. Both must give the same totals. */
export function drawnAndSql({ pipeline, events }, rounds) {
  const [script, planned] = ['bench.sql', 'bench-sql.tidemark.json'].map((name) =>
    join(dirname(pipeline), name),
  );
  writeFileSync(script, JOB);
  // A CSV file has no envelope, so the source is told of its arrival and partition, as the drawn one is.
  const plan = measure(cli, 'new', script, '--table', `payments=${events}`).printed;
  Object.assign(plan.nodes[0], { arrivalTime: 'at', partition: 'partition' });
  writeFileSync(planned, JSON.stringify(plan));
  const [drawn, sql, bare] = [[], [], []];
  for (let round = 0; round < rounds; round++) {
    drawn.push(measure(cli, 'run', pipeline, '--json'));
    sql.push(measure(cli, 'run', planned, '--json'));
    bare.push(measure(cli, 'run', script, '--table', `payments=${events}`, '--json'));
    const { sinks, late } = sql[round].printed;
    const totals = totalsOf({ sinks: { out: sinks.result }, late: { minute: late['result-tumble'] } });
    deepStrictEqual(totals, totalsOf(drawn[round].printed));
  }
  return [drawn, sql, bare].map((all) => median(all.map(({ seconds }) => seconds)));
}

const onFiles = (rows, out) => `CREATE TABLE payments (
  ts BIGINT, arrival BIGINT, part INT, card STRING, amount INT,
  row_time AS TO_TIMESTAMP_LTZ(ts, 3),
  WATERMARK FOR row_time AS row_time - INTERVAL '2' MINUTE
) WITH ('connector' = 'filesystem', 'path' = '${pathToFileURL(rows).href}', 'format' = 'csv');

CREATE TABLE totals (card STRING, closes TIMESTAMP(3), n BIGINT, total INT)
WITH ('connector' = 'filesystem', 'path' = '${pathToFileURL(out).href}', 'format' = 'csv');

INSERT INTO totals
SELECT card, window_end, COUNT(*), SUM(amount)
FROM TUMBLE(TABLE payments, DESCRIPTOR(row_time), INTERVAL '1' MINUTE)
GROUP BY card, window_start, window_end;
`;

const inOrder = (results) => results.map(String).sort((a, b) => a.localeCompare(b));

/** Seconds for one script on Tidemark and on local Flink, by turns. Its delay drops no row, so both must give the same totals. */
export function besideFlink(folder, rows, rounds) {
  const [script, cells, out] = ['job.sql', 'payments.csv', 'out'].map((name) => join(folder, name));
  writeCells(cells, rows, '');
  writeFileSync(script, onFiles(cells, out));
  const timeFlink = scriptOnFlink(script, folder);
  const [own, flink] = [[], []];
  for (let round = 0; round < rounds; round++) {
    const { seconds, printed } = measure(cli, 'run', script, '--table', `payments=${cells}`, '--json');
    own.push(seconds);
    rmSync(out, { recursive: true, force: true });
    flink.push(timeFlink());
    const written = readdirSync(out).flatMap((part) =>
      readFileSync(join(out, part), 'utf8').trim().split('\n'),
    );
    deepStrictEqual(
      inOrder(printed.sinks.totals.map(({ record }) => [record.card, record.n, record.total])),
      inOrder(written.map((line) => line.split(',').toSpliced(1, 1))),
    );
  }
  return [own, flink].map(median);
}

const stage = (n) => `
CREATE VIEW paid_${n} AS
SELECT UPPER(card) AS card, amount * ${n} AS amount, row_time,
  CASE WHEN amount > ${n}00 THEN 'large' ELSE 'usual' END AS size
FROM payments
WHERE card LIKE 'card-%' AND amount BETWEEN ${n} AND 20000;

CREATE TABLE totals_${n} (card STRING, closes TIMESTAMP(3), n BIGINT, total INT)
WITH ('connector' = 'kafka', 'topic' = 'totals-${n}', 'format' = 'json');

INSERT INTO totals_${n}
SELECT card, window_end, COUNT(*), SUM(amount) FILTER (WHERE size = 'large')
FROM HOP(TABLE paid_${n}, DESCRIPTOR(row_time), INTERVAL '1' MINUTE, INTERVAL '${n}' MINUTE)
GROUP BY card, window_start, window_end
HAVING COUNT(*) > 2;
`;

/** Milliseconds to plan a script of 200 lines and check its graph, as each keystroke does. */
export async function keystroke() {
  const { runnerImport } = await import('vite');
  const load = async (path) =>
    (await runnerImport(new URL(path, import.meta.url).pathname, { configFile: false, logLevel: 'silent' }))
      .module;
  const [{ withScript }, { checkPipeline }] = await Promise.all([
    load('../shared/sql/index.ts'),
    load('../shared/graph/check.ts'),
  ]);
  const script = JOB + Array.from({ length: 13 }, (_, n) => stage(n + 1)).join('');
  let pipeline = { version: 1, nodes: [], edges: [] };
  const times = Array.from({ length: 41 }, (_, key) => {
    const started = performance.now();
    pipeline = withScript(pipeline, `${script}-- ${key}`);
    deepStrictEqual(checkPipeline(pipeline).problems, []);
    return performance.now() - started;
  });
  return { lines: script.split('\n').length, nodes: pipeline.nodes.length, milliseconds: median(times) };
}
