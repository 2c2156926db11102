import { expect, it } from 'vitest';
import { rowsAt } from '../../testing/findings';
import { twoSided } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const left = rowsAt([1], [2, 2, 'b'], [22, 22, null], [3, 45]);
  const right = rowsAt([3], [6, 7], [24]);
  const pipeline = twoSided(
    left,
    right,
    { id: 'join', type: 'join', lower: 0, upper: '5s' },
    { end: 'hold' },
  );
  const text = transcript('Paired, unmatched, late and waiting', 'join', pipeline);
  await expect(text).toMatchFileSnapshot('transcript.txt');
});
