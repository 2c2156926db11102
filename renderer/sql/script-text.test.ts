import { expect, test } from 'vitest';
import { nodeAt } from './node-at';
import { changeBetween, isScript } from './script-text';
import { tableNamedBy } from './table-words';

test.each([
  ['select 1', true],
  ["-- a job\r\n/* ** of ours */\n\n SET 'a' = 'b';", true],
  ['\uFEFFCREATE\nTABLE t (a INT)', true],
  ['{ "version": 1, "script": "SELECT 1" }', false],
  ['selection', false],
  ['-- SELECT 1', false],
  ['', false],
])('%j is a script: %s', (text, expected) => expect(isScript(text)).toBe(expected));

test.each([
  ['abc', 'abc', { from: 3, to: 3, insert: '' }],
  ["'5' SECOND", "'15' SECOND", { from: 1, to: 1, insert: '1' }],
  ['aaa', 'a', { from: 1, to: 3, insert: '' }],
  ['', 'x', { from: 0, to: 0, insert: 'x' }],
])('the change from %j to %j', (before, after, change) =>
  expect(changeBetween(before, after)).toEqual(change),
);

test('the cursor is in the node with the smallest range around it', () => {
  const ranges = new Map([
    ['table', [{ from: 0, to: 50 }]],
    ['watermark', [{ from: 20, to: 40 }]],
    [
      'query',
      [
        { from: 60, to: 70 },
        { from: 80, to: 90 },
      ],
    ],
  ]);
  expect([5, 20, 40, 45, 55, 85].map((at) => nodeAt(ranges, at))).toEqual([
    'table',
    'watermark',
    'watermark',
    'table',
    undefined,
    'query',
  ]);
});

test.each([
  ['orders.jsonl', 'orders'],
  ['prod-Orders (1).jsonl', 'orders'],
  ['orders_items-2026.csv', 'orders_items'],
  ['dump.jsonl', 'clicks'],
  ['orders-and-clicks.csv', undefined],
  ['reorders.csv', undefined],
])('%s is the file of %s', (file, table) => {
  const tables = [{ id: 'orders' }, { id: 'orders_items' }, { id: 'clicks', file: '/data/dump.jsonl' }];
  expect(
    tableNamedBy(
      file,
      tables.map((each) => ({ ...each, type: 'source' })),
    )?.id,
  ).toBe(table);
});
