import { expect, it } from 'vitest';
import { rowsAt } from '../../testing/findings';
import { chain, rowsSource } from '../../testing/pipelines';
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
  await expect(text).toMatchFileSnapshot('transcript.txt');
});
