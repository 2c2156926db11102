import { expect, it } from 'vitest';
import { rowsAt } from '../../testing/findings';
import { windowed } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const rows = rowsAt([1, 1, 'a'], [2, 2, 'b'], [3, 3, null], [4, 4, 'a'], [5, 5, 7]);
  const text = transcript('Text, null and a number', 'key', windowed(rows, { run: { parallelism: 2 } }));
  await expect(text).toMatchFileSnapshot('transcript.txt');
});
