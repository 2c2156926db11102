import fc from 'fast-check';
import { expect, it } from 'vitest';
import { disorderedRows, SEEDED } from '../../testing/arbitraries';
import { rowsAt } from '../../testing/findings';
import { chain, resultFor, rowsSource } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const rows = rowsAt([1], [4], [3, 5], [12], [2, 13], [5, 14, 'b'], [20]);
  const trailing = { type: 'trailing', size: '10s', aggregates: [{ fn: 'count', as: 'n' }] };
  const pipeline = chain(
    [
      rowsSource(rows),
      { id: 'wm', type: 'watermark' },
      { id: 'key', type: 'keyBy', field: 'k' },
      trailing,
      { id: 'out', type: 'sink' },
    ],
    { end: 'hold' },
  );
  const text = transcript('Behind the watermark, and behind its key', 'trailing', pipeline);
  const byClock = chain([
    rowsSource(rowsAt([1], [0, 4], [30])),
    { ...trailing, time: 'processing' },
    { id: 'out', type: 'sink' },
  ]);
  const more = transcript('By processing time, with no key', 'trailing', byClock, ['flink', 'batch']);
  await expect(`${text}\n${more}`).toMatchFileSnapshot('transcript.txt');
});

it('counts what a plain loop does with no key, by either clock', () => {
  const property = fc.property(disorderedRows, fc.nat(5000), fc.boolean(), (drawn, size, byClock) => {
    const rows = drawn.map((row, id) => ({ ...row, id }));
    const [time, field] = byClock ? ['processing', 'at'] : ['event', 'ts'];
    const trailing = { type: 'trailing', size, time, aggregates: [{ fn: 'count', as: 'n' }] };
    const nodes = [rowsSource(rows), { type: 'watermark', delay: '30s' }, trailing, { type: 'sink' }];
    const { sink } = resultFor(chain(nodes, { end: byClock ? 'hold' : 'drain' })).sinks;
    const inRange = (row) =>
      rows.filter((each) => each[field] <= row[field] && each[field] >= row[field] - size);
    expect(sink.map(({ record }) => record).sort((a, b) => a.id - b.id)).toEqual(
      rows.map((row) => ({ ...row, n: inRange(row).length })),
    );
  });
  fc.assert(property, SEEDED);
});
