import { expect, it } from 'vitest';
import { rowsAt } from '../../testing/findings';
import { chain, resultFor, rowsSource } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

const assigned = (rows, settings, ...after) =>
  chain([
    rowsSource(rows),
    { type: 'watermark' },
    { id: 'assign', type: 'assignWindows', ...settings },
    ...after,
    { id: 'out', type: 'sink' },
  ]);
const hopping = (size, slide) => ({ window: { kind: 'hopping', size, slide } });

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const cumulating = { window: { kind: 'cumulating', size: '15s', step: '5s' } };
  const text = [
    transcript('Hopping, with a straggler', 'assign', assigned(rowsAt([26], [12, 27]), hopping('10s', '5s'))),
    transcript('Cumulating', 'assign', assigned(rowsAt([6], [14]), cumulating), ['flink', 'spark']),
    transcript('Hops with gaps', 'assign', assigned(rowsAt([1], [4]), hopping('2s', '5s')), ['flink']),
  ].join('\n');
  await expect(text).toMatchFileSnapshot('transcript.txt');
});

it("gives a copy its window's last millisecond for its event time", () => {
  const stamp = { type: 'map', set: { now: 'eventTime()' } };
  const { out } = resultFor(assigned(rowsAt([7]), hopping('10s', '5s'), stamp)).sinks;
  expect(out.map(({ record }) => [record.window_start, record.now])).toEqual([
    [5000, 14_999],
    [0, 9999],
  ]);
});

it('goes by the clock in processing time', () => {
  const settings = { window: { kind: 'tumbling', size: '10s' }, time: 'processing' };
  const [{ record }] = resultFor(assigned(rowsAt([7, 23]), settings)).sinks.out;
  expect(record).toMatchObject({ ts: 7000, window_start: 20_000, window_end: 30_000 });
});
