import { expect, it } from 'vitest';
import { rowsAt } from '../../testing/findings';
import { chain, rowsSource } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const rows = rowsAt([1], [2], [3], [4], [12]).map((row, index) => ({
    ...row,
    v: [4, 0, null, 3, 'x'][index],
  }));
  const map = { type: 'map', set: { v: 'v * 2', share: '1 / v' }, cost: '1500ms' };
  const text = transcript(
    'Slow arithmetic on odd values',
    'map',
    chain([rowsSource(rows), map, { id: 'out', type: 'sink' }]),
  );
  await expect(text).toMatchFileSnapshot('transcript.txt');
});
