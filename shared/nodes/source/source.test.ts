import { expect, it } from 'vitest';
import { crashAt } from '../../testing/faults';
import { rowsAt } from '../../testing/findings';
import { chain, rowsSource } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const rows = rowsAt([1, 1, 'a', 0], [2, 4, 'a', 1], [9, 7, 'a', 0], [12, 12, 'a', 1], [14, 14, 'a', 0]);
  const pipeline = chain([rowsSource(rows), { id: 'out', type: 'sink' }], {
    checkpointEvery: '5s',
    faults: [crashAt(11, 2)],
  });
  const text = transcript('A crash between two reads', 'in', pipeline);
  await expect(text).toMatchFileSnapshot('transcript.txt');
});
