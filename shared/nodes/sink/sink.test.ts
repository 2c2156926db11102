import { expect, it } from 'vitest';
import { crashAt } from '../../testing/faults';
import { rowsAt } from '../../testing/findings';
import { chain, rowsSource } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const rows = rowsAt([1, 1, 'a'], [6, 6, 'b'], [7, 7, 'a'], [12, 12, 'c']);
  const to = (sink) =>
    chain([rowsSource(rows), { id: 'out', type: 'sink', ...sink }], {
      checkpointEvery: '5s',
      faults: [crashAt(8)],
    });
  const text = [
    transcript('Transactions and a crash', 'out', to({ delivery: 'transactional' })),
    transcript('A row for each key', 'out', to({ delivery: 'idempotent', idFields: ['k'] }), ['flink']),
    transcript('A webhook', 'out', to({ delivery: 'webhook' }), ['flink']),
  ].join('\n');
  await expect(text).toMatchFileSnapshot('transcript.txt');
});
