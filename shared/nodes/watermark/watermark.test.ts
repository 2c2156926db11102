import { expect, it } from 'vitest';
import { rowsAt } from '../../testing/findings';
import { windowed } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const rows = rowsAt([1, 1, 'a', 0], [2, 2, 'a', 1], [13, 13, 'a', 0], [4, 21, 'a', 1], [24, 24, 'a', 0]);
  const pipeline = windowed(rows, {
    watermark: { delay: '2s', emitEvery: '1s', idleAfter: '14s' },
    run: { end: 'hold' },
  });
  const text = transcript('A partition goes idle and comes back', 'wm', pipeline);
  await expect(text).toMatchFileSnapshot('transcript.txt');
});
