import { expect, it } from 'vitest';
import { crashAt } from '../../testing/faults';
import { rowsAt, sessions } from '../../testing/findings';
import { windowed } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const tumbling = windowed(rowsAt([1], [2], [12], [3, 13], [16, 16, null], [21], [4, 35]), {
    window: { allowedLateness: '5s', early: { count: 2 } },
    run: { end: 'hold' },
  });
  const merging = windowed(rowsAt([1], [8], [5, 9], [25], [2, 45]), {
    watermark: { delay: '3s' },
    window: sessions('5s'),
  });
  const hopping = windowed(rowsAt([6], [12], [7, 25], [1, 26]), {
    window: { window: { kind: 'hopping', size: '10s', slide: '5s' } },
    run: { emit: 'updates' },
  });
  const crashing = windowed(rowsAt([1], [6], [12]), { run: { checkpointEvery: '5s', faults: [crashAt(8)] } });
  const retracting = windowed(rowsAt([1], [12], [4, 13]), {
    window: sessions('5s', { mode: 'retracting', allowedLateness: '10s' }),
    sink: { delivery: 'idempotent' },
  });
  const byClock = windowed(rowsAt([1], [2, 12]), { window: { time: 'processing' } });
  const text = [
    transcript('Tumbling, with lateness and early panes', 'win', tumbling),
    transcript('Sessions that merge', 'win', merging),
    transcript('Hopping, with updates', 'win', hopping),
    transcript('A crash', 'win', crashing, ['flink', 'kafka-streams']),
    transcript('A late row stretches a session that had fired', 'win', retracting, ['flink']),
    transcript('By processing time', 'win', byClock, ['flink', 'spark', 'kafka-streams']),
  ].join('\n');
  await expect(text).toMatchFileSnapshot('transcript.txt');
});
