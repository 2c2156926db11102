import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { finish } from '../base/work';
import { direct } from '../testing/faults';
import { runOf } from '../testing/pipelines';
import { exportRows } from './rows';

const exported = (events, format) => {
  const run = runOf(direct(events.map((row) => ({ ts: 0, at: 0, ...row }))));
  return finish(exportRows(run, run.node('out'), format));
};

test('text that starts like a formula stays text in CSV, and numbers stay numbers', () => {
  const values = ['=1+1', '+49 30', '@cmd', ' -x', -5, '-5.5', 'a,"b"\nc'];
  const { data } = Papa.parse(
    exported(
      values.map((v) => ({ v })),
      'csv',
    ),
    { header: true, skipEmptyLines: true },
  );
  expect(data.map(({ v }) => v)).toEqual(["'=1+1", "'+49 30", "'@cmd", "' -x", '-5', '-5.5', 'a,"b"\nc']);
});

test('JSON Lines keep values as they are', () => {
  expect(JSON.parse(exported([{ v: '=1', n: { a: null } }], 'jsonl'))).toEqual({
    at: 0,
    record: { ts: 0, at: 0, v: '=1', n: { a: null } },
  });
});
