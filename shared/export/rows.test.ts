import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { finish } from '../base/work';
import { sinkOutputOf } from '../insight/faults/sink-output';
import { withAfter } from '../insight/fixes/edits';
import { direct, rowsAt } from '../testing/faults';
import { runOf, windowed } from '../testing/pipelines';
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

const csvOf = (run, choice) =>
  Papa.parse(finish(exportRows(run, run.node('out'), 'csv', choice)), { header: true, skipEmptyLines: true })
    .data;

test('window bounds are ISO times in CSV, on the clocks of the run', () => {
  const daily = (timeZone) =>
    windowed([{ ts: '2019-03-10T12:00:00Z', at: '2019-03-10T12:00:00Z', k: 'a' }], {
      window: { window: { kind: 'tumbling', size: '1d', timeZone } },
    });
  expect(csvOf(runOf(daily('America/New_York')))).toMatchObject([
    {
      windowStart: '2019-03-10T00:00:00.000-05:00',
      windowEnd: '2019-03-11T00:00:00.000-04:00',
      visibleAt: '2019-03-10T08:00:00.000-04:00',
    },
  ]);
  const inSeconds = { id: 'map', type: 'map', set: { windowEnd: 'windowEnd / 1000' } };
  expect(csvOf(runOf(withAfter(daily(undefined), 'win', inSeconds)))).toMatchObject([
    { windowStart: '2019-03-10T00:00:00.000Z', windowEnd: String(Date.UTC(2019, 2, 11) / 1000) },
  ]);
});

test('the rows as of a frame are those that Output lists there, written or seen', () => {
  const run = runOf(direct(rowsAt(1, 12, 25), { delivery: 'transactional' }, { checkpointEvery: '10s' }));
  const frame = run.frames.upTo(15_000);
  expect(csvOf(run, { frame, only: 'seen' }).map(({ ts }) => ts)).toEqual(['1000']);
  expect(csvOf(run, { frame, only: 'written' })).toMatchObject([
    { writtenAt: '1970-01-01T00:00:01.000Z', visibleAt: '1970-01-01T00:00:10.000Z', status: 'committed' },
    { writtenAt: '1970-01-01T00:00:12.000Z', visibleAt: '', status: 'pending' },
  ]);
  expect(csvOf(run)).toHaveLength(3);
  const outputAt = (at) => sinkOutputOf(run, { sink: 'out', frame: at, only: 'seen', offset: 0, limit: 9 });
  expect(outputAt(frame).atEnd).toEqual({ written: 3, seen: 3 });
  expect(outputAt(run.frames.last).atEnd).toBeUndefined();
});
