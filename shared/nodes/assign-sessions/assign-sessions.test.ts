import fc from 'fast-check';
import { expect, it } from 'vitest';
import { disorderedRows, SEEDED } from '../../testing/arbitraries';
import { crashAt } from '../../testing/faults';
import { rowsAt } from '../../testing/findings';
import { chain, resultFor, rowsSource } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

const assigned = (rows, { delay = 0, sink, run, ...settings } = {}) =>
  chain(
    [
      rowsSource(rows),
      { type: 'watermark', delay },
      { type: 'keyBy', field: 'k' },
      { id: 'assign', type: 'assignSessions', gap: '5s', ...settings },
      { id: 'out', type: 'sink', ...sink },
    ],
    run,
  );

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const merging = assigned(rowsAt([1], [8], [5, 9], [25], [2, 26]), { delay: '3s', run: { end: 'hold' } });
  const crashing = assigned(rowsAt([1], [6], [20]), { run: { checkpointEvery: '5s', faults: [crashAt(8)] } });
  const text = [
    transcript('Sessions that merge', 'assign', merging),
    transcript('A crash', 'assign', crashing, ['flink']),
    transcript('By processing time', 'assign', assigned(rowsAt([1], [2, 12]), { time: 'processing' }), [
      'flink',
    ]),
  ].join('\n');
  await expect(text).toMatchFileSnapshot('transcript.txt');
});

it('gives each row once, with the bounds of its session, through a crash that rescales', () => {
  const run = { checkpointEvery: '3s', parallelism: 2, faults: [crashAt(17, 1, { parallelism: 3 })] };
  const property = fc.property(disorderedRows, (drawn) => {
    const rows = drawn.map((row, id) => ({ ...row, id }));
    const boundsOf = ({ k, ts }) => {
      const times = rows
        .filter((row) => row.k === k)
        .map((row) => row.ts)
        .sort((a, b) => a - b);
      let [from, to] = [times.indexOf(ts), times.indexOf(ts)];
      while (times[from] - times[from - 1] <= 5000) from--;
      while (times[to + 1] - times[to] <= 5000) to++;
      return [times[from], times[to] + 5000];
    };
    const { out } = resultFor(
      assigned(rows, { delay: '1m', sink: { delivery: 'transactional' }, run }),
    ).sinks;
    const got = out.map(({ record }) => [record.id, record.window_start, record.window_end]);
    expect(got.sort(([a], [b]) => a - b)).toEqual(rows.map((row) => [row.id, ...boundsOf(row)]));
  });
  fc.assert(property, { ...SEEDED, numRuns: 40 });
});
