import { expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { revenueJob } from '../../shared/testing/revenue';
import { tidemark } from './tidemark';

function why(...options) {
  const files = scratch();
  files.write('job.json', revenueJob());
  return tidemark(files, 'why', 'job.json', ...options);
}

test("why gives a result's inputs and versions", () => {
  const { stdout } = why('--sink', 'revenue', '--where', 'right.region=south');
  expect(stdout).toContain('Row 5 of customers: id 1 · name Ada · region south');
  expect(stdout).toContain('updated orders 1 → 2 · revenue 50 → 70');
  const [north, ...others] = JSON.parse(why('--node', 'totals', '--json').stdout);
  expect(others).toHaveLength(2);
  expect(north.inputs).toEqual([
    { source: 'orders', row: 5 },
    { source: 'customers', row: 2 },
  ]);
  expect(north.versions.map(({ input }) => input.row)).toEqual([1, 2, 4, 5, 5, 7, 5]);
});

test('for a result that never came out, why names the missing match', () => {
  expect(why('--node', 'by-customer', '--where', 'id=77').stdout).toBe(
    'by-customer never had a row with id=77.\nNo record on the way to it had such fields either.\n',
  );
  const asked = ['--node', 'join', '--where', 'left.customer=9'];
  expect(why(...asked).stdout).toMatch(/Row 6 of orders: .*\n.*no row of customers with id 9 reached/);
  expect(JSON.parse(why(...asked, '--json').stdout)).toMatchObject([
    { stands: false, versions: [], stoppedAt: 'join', inputs: [{ source: 'orders', row: 6 }] },
  ]);
});

test('why explains a tombstone that is the last line of its file', () => {
  const files = scratch();
  const message = (offset, value) =>
    JSON.stringify({
      topic: 't',
      partition: 0,
      offset,
      ts: offset,
      key: '1',
      payload: value && JSON.stringify(value),
    });
  const values = [
    { op: 'c', before: null, after: { id: 1 } },
    { op: 'd', before: { id: 1 }, after: null },
    null,
  ];
  files.write('t.jsonl', values.map((value, offset) => `${message(offset, value)}\n`).join(''));
  files.write('job.json', {
    version: 1,
    nodes: [
      { id: 'in', type: 'source', file: 't.jsonl', changelog: 'debezium', arrivalTime: 'kafka.timestamp' },
      { id: 'out', type: 'sink' },
    ],
    edges: [{ from: 'in', to: 'out' }],
  });
  const row = (...options) => tidemark(files, 'why', 'job.json', '--row', ...options);
  expect(row('3').stdout).toMatch(/^Row 3 is a tombstone, /);
  expect(JSON.parse(row('3', '--json').stdout)).toMatchObject([{ node: 'in', end: 'absorbed' }]);
  expect(row('4').stderr).toContain('--row 4 is past the end of "in", which has 3 rows.');
});

test('why refuses a node or a field that is not there', () => {
  expect(why('--node', 'total').stderr).toContain('There is no node "total"');
  expect(why('--sink', 'revenue', '--where', 'city=Oslo').stderr).toContain(
    '"revenue" has right.region, orders and revenue',
  );
});
