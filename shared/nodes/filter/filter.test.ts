import { expect, it } from 'vitest';
import { rowsAt } from '../../testing/findings';
import { chain, rowsSource } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const rows = rowsAt([1, 1, 'a'], [2, 2, 'b'], [3, 3, null], [4, 12, 'a'], [13, 13, 'c']);
  const pipeline = chain([
    rowsSource(rows),
    { type: 'filter', where: 'k < "b"' },
    { id: 'out', type: 'sink' },
  ]);
  const text = transcript('True, false and null', 'filter', pipeline);
  await expect(text).toMatchFileSnapshot('transcript.txt');
});
