import { spawnSync } from 'node:child_process';
import { scratch } from '../../main/testing/scratch';
import { cli } from '../../scripts/built.mjs';

export const SALES = `CREATE TABLE orders (
  shop STRING,
  amount DECIMAL(30, 2),
  ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '5' SECOND
) WITH ('connector' = 'kafka', 'format' = 'json', 'properties.ssl.key.password' = 'hunter2');
CREATE TABLE sales (shop STRING, window_end TIMESTAMP(3), total DECIMAL(38, 2)) WITH ('connector' = 'print');
INSERT INTO sales
SELECT shop, window_end, SUM(amount)
FROM TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '10' SECOND)
GROUP BY shop, window_start, window_end;
`;

const NOON = Date.UTC(2026, 2, 14, 12);

/** Each order's shop, amount, and the seconds past noon at which it happened and arrived. */
export const ORDERS = [
  ['Oslo', '5', 1, 1],
  ['Köln', '12345678901234567.89', 2, 2],
  ['Oslo', '4', 21, 21],
];
/** It comes when the watermark is at 16 s. */
export const LATE_ORDER = ['Oslo', '3', 8, 25];

export const dumpOf = (orders) =>
  orders
    .map(([shop, amount, happened, arrived], offset) => {
      const ts = `2026-03-14 12:00:${String(happened).padStart(2, '0')}`;
      const payload = `{"shop": ${JSON.stringify(shop)}, "amount": ${amount}, "ts": "${ts}"}`;
      const arrival = { tstype: 'logappend', ts: NOON + arrived * 1000 };
      return JSON.stringify({ topic: 'orders', partition: 0, offset, ...arrival, payload });
    })
    .join('\n');

export const TABLE = ['--table', 'orders=data/orders.jsonl'];

/** A user's repository with one job, as docs/ci.md has it. */
export function repository(orders = ORDERS) {
  const files = scratch();
  files.write('jobs/sales.sql', SALES);
  files.write('data/orders.jsonl', dumpOf(orders));
  const spawn = (program, args, { env = {}, cwd = '.', input = '' } = {}) =>
    spawnSync(program, args, {
      cwd: files.path(cwd),
      env: { ...process.env, GITHUB_WORKSPACE: files.folder, ...env },
      input,
      encoding: 'utf8',
    });
  const runWith = (options, ...args) => spawn(process.execPath, [cli, ...args], options);
  return { ...files, spawn, runWith, run: (...args) => runWith({}, ...args) };
}

/** The workflow commands in some output, found and decoded by the rules of GitHub's runner. */
export function commandsIn(output: string) {
  const decoded = (text, codes) => text.replace(codes, decodeURIComponent);
  return output.split(/\r\n?|\n/).flatMap((line) => {
    const [, command, list = '', data] = /^\s*::([\w-]+)(?: (.*?))?::(.*)$/s.exec(line) ?? [];
    if (!command) return /##\[[\w-]+.*\]/.test(line) ? [{ command: line }] : [];
    const properties = list.split(',').map((pair) => {
      const [name, ...value] = pair.split('=');
      return [name, decoded(value.join('='), /%(0D|0A|3A|2C|25)/g)];
    });
    return [{ command, ...Object.fromEntries(properties), message: decoded(data, /%(0D|0A|25)/g) }];
  });
}
