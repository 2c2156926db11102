import fc from 'fast-check';
import { expect, it } from 'vitest';
import { disorderedRows, SEEDED } from '../../testing/arbitraries';
import { rowsAt } from '../../testing/findings';
import { chain, resultFor, rowsSource } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

function sorted(rows, sort, run = {}, delay = 0) {
  const delivery = run.faults ? 'transactional' : 'append';
  return chain(
    [
      rowsSource(rows),
      { id: 'wm', type: 'watermark', delay, emitEvery: 0, perPartition: false },
      { type: 'sort', ...sort },
      { id: 'out', type: 'sink', delivery },
    ],
    run,
  );
}

const written = (pipeline) => resultFor(pipeline).sinks.out.map(({ record }) => record);

// A row is [event second, arrival second, key].
it('says what its transcript says', async () => {
  const rows = rowsAt([1], [4], [12], [2, 13], [5, 14], [20]);
  const together = rowsAt([1, 3, 'b'], [2, 3], [4]);
  const byKey = { time: 'processing', thenBy: [{ field: 'k' }] };
  const texts = [
    transcript(
      'Behind the watermark, and behind the last row out',
      'sort',
      sorted(rows, {}, { end: 'hold' }),
    ),
    transcript('By processing time', 'sort', sorted(together, byKey), ['flink', 'batch']),
  ];
  await expect(texts.join('\n')).toMatchFileSnapshot('transcript.txt');
});

it('orders by time, then by its fields, then by arrival, through a crash and in a batch', () => {
  const faults = [{ kind: 'crash', at: 25_000, downFor: 3000 }];
  const runs = fc.constantFrom({}, { engine: 'batch' }, { checkpointEvery: 4000, parallelism: 2, faults });
  const order = fc.record(
    { descending: fc.boolean(), nullsFirst: fc.boolean() },
    { requiredKeys: ['descending'] },
  );
  const property = fc.property(disorderedRows, order, runs, (drawn, { descending, nullsFirst }, run) => {
    const rows = drawn.map((row) => ({
      ...row,
      ts: row.ts - (row.ts % 4000),
      v: row.v < 0 ? null : row.v % 4,
    }));
    const nullRank = (nullsFirst ?? !descending) ? -9 : 9;
    const rank = ({ v }) => (v === null ? nullRank : descending ? -v : v);
    const pipeline = sorted(rows, { thenBy: [{ field: 'v', descending, nullsFirst }] }, run, '40s');
    expect(written(pipeline)).toEqual(rows.toSorted((a, b) => a.ts - b.ts || rank(a) - rank(b)));
  });
  fc.assert(property, SEEDED);
});

it('never goes back in time, and counts what it drops', () => {
  const property = fc.property(disorderedRows, (rows) => {
    const { sinks, late } = resultFor(sorted(rows, {}));
    const times = sinks.out.map(({ record }) => record.ts);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(times.length + late.sort).toBe(rows.length);
  });
  fc.assert(property, SEEDED);
});

it('refuses a keyed stream', () => {
  const nodes = [rowsSource(rowsAt([1])), { type: 'keyBy', field: 'k' }, { type: 'sort' }, { type: 'sink' }];
  expect(() => resultFor(chain(nodes))).toThrow('a sort orders the whole stream');
});
