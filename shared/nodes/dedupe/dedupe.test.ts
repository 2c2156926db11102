import { expect, it } from 'vitest';
import { rowsAt } from '../../testing/findings';
import { chain, rowsSource } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const rows = rowsAt([1, 1, 'a'], [2, 2, 'a'], [17, 17, null], [18, 25, 'b'], [19, 35, 'a'], [3, 45, 'c']);
  const pipeline = chain([
    rowsSource(rows),
    { id: 'wm', type: 'watermark' },
    { id: 'key', type: 'keyBy', field: 'k' },
    { type: 'dedupe', ttl: '5s' },
    { id: 'out', type: 'sink' },
  ]);
  const text = transcript('A repeat, a forgotten key and an old row', 'dedupe', pipeline);
  await expect(text).toMatchFileSnapshot('transcript.txt');
});
