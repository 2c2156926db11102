import { expect, test } from 'vitest';
import { casterOf } from '../expression/sql/casts';
import { typeFrom } from '../expression/sql/type-parser';
import { findingsOf } from '../insight/findings';
import { readCases } from '../testing/cases';
import { runSql } from '../testing/sql';
import { keyGroupOf, subtaskOf } from './key-groups';

test.each(readCases('sql-subtasks'))(
  'a SQL key of $type goes to the subtask that it does in Flink',
  (each) => {
    const type = typeFrom(each.type);
    const read = casterOf({ kind: 'STRING' }, type, 'UTC');
    const subtaskFor = (text) =>
      subtaskOf(keyGroupOf([text === null ? null : read(text)], type), each.parallelism);
    expect(each.subtasks.map(([text]) => [text, subtaskFor(text)])).toEqual(each.subtasks);
  },
);

function hotKeyIn(keys, query) {
  const script = `SET 'parallelism.default' = '16';
CREATE TABLE t (k STRING, n INT, ts TIMESTAMP_LTZ(3), WATERMARK FOR ts AS ts) WITH ('connector' = 'kafka', 'format' = 'json');
${query};`;
  const rows = Array.from({ length: 30 }, (_, index) => [
    index * 1000,
    { k: keys[index % keys.length], n: 1, ts: '2026-03-14 12:00:00Z' },
  ]);
  return findingsOf(runSql(script, { t: rows })).find(({ code }) => code === 'hot-key');
}

const over = (key) => `SELECT COUNT(*) OVER (PARTITION BY ${key} ORDER BY ts) AS c FROM t`;
const TUMBLE =
  "SELECT COUNT(*) AS c FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE) GROUP BY k, window_start, window_end";
const TOGETHER = ['7 bytes', '8 bytes.', 'Zürich 東京'];

test('hot-key names the subtask that Flink SQL would load', () => {
  expect(hotKeyIn(TOGETHER, over('k')).message).toMatch(/^Subtask 12 of 16 takes 30 of the 30/);
  expect(hotKeyIn(['north'], over('k')).message).toMatch(/subtask 7 of 16/);
});

test('hot-key names no subtask for a key of several fields', () => {
  expect(hotKeyIn(TOGETHER, over('k, n'))).toBeUndefined();
  expect(hotKeyIn(['north'], over('k, n')).message).toMatch(/so that one of the 16 does most/);
});

test('hot-key is a notice where Flink SQL aggregates before the shuffle', () => {
  expect(hotKeyIn(TOGETHER, TUMBLE)).toBeUndefined();
  expect(hotKeyIn(['north'], TUMBLE)).toMatchObject({
    severity: 'notice',
    message: expect.stringMatching(/before the shuffle/),
  });
});
