import { expect, it } from 'vitest';
import { rowsAt } from '../../testing/findings';
import { twoSided } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const left = rowsAt([3], [4, 4, 'b'], [5, 14], [25]);
  const right = rowsAt([1], [2, 6], [9], [12, 12, null]);
  const enrich = (settings) =>
    twoSided(left, right, { id: 'enrich', type: 'enrich', ...settings }, { end: 'hold' });
  const text = [
    transcript('By event time', 'enrich', enrich({})),
    transcript('The latest version, or none', 'enrich', enrich({ time: 'processing', unmatched: 'drop' }), [
      'spark',
      'kafka-streams',
    ]),
  ].join('\n');
  await expect(text).toMatchFileSnapshot('transcript.txt');
});
