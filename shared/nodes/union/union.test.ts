import { expect, it } from 'vitest';
import { rowsAt } from '../../testing/findings';
import { chain, rowsSource } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const pipeline = chain(
    [
      rowsSource(rowsAt([1], [12], [25])),
      { id: 'wm', type: 'watermark' },
      { type: 'union' },
      {
        id: 'win',
        type: 'window',
        window: { kind: 'tumbling', size: '10s' },
        aggregates: [{ fn: 'count', as: 'n' }],
      },
      { id: 'out', type: 'sink' },
    ],
    { end: 'hold' },
  );
  pipeline.nodes.push(rowsSource(rowsAt([2, 3], [8, 14]), { id: 'slow' }), {
    id: 'slow-wm',
    type: 'watermark',
  });
  pipeline.edges.push({ from: 'slow', to: 'slow-wm' }, { from: 'slow-wm', to: 'union' });
  const text = transcript('One input falls behind', 'union', pipeline);
  await expect(text).toMatchFileSnapshot('transcript.txt');
});
