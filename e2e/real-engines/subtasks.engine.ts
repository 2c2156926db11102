import { expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { withAdded } from '../../shared/graph/graph-edits';
import { rowsAt } from '../../shared/testing/findings';
import { resultFor, windowed } from '../../shared/testing/pipelines';
import { sideBySide } from '../../shared/testing/subtasks';
import { exported, runJavaTest } from './exported-project';
import { startBroker } from './kafka-broker';

const ROWS = rowsAt([1], [2], [12], [25]);

/** Windows into sink `out`, and the rows that passed the watermark into sink `read`. */
function branch(parallelism, watermark) {
  return withAdded(windowed(ROWS, { source: { parallelism }, watermark }), {
    nodes: [{ id: 'read', type: 'sink' }],
    edges: [{ from: 'wm', to: 'read' }],
  });
}

test('three subtasks on one Kafka partition fire no window, unless they can go idle', async () => {
  const branches = { stalled: branch(3), idle: branch(3, { idleAfter: '2s' }), narrow: branch(1) };
  const pipeline = sideBySide(branches, { end: 'hold' });
  const files = exported(pipeline);

  const counts = [
    { k: 'a', windowStart: 0, windowEnd: 10_000, n: 2 },
    { k: 'a', windowStart: 10_000, windowEnd: 20_000, n: 1 },
  ];
  const expected = {
    'stalled-read': ROWS,
    'stalled-out': [],
    'idle-read': ROWS,
    'idle-out': counts,
    'narrow-read': ROWS,
    'narrow-out': counts,
  };
  runJavaTest(files, 'SubtasksTest', {
    broker: await startBroker(scratch()),
    branches: Object.keys(branches).join(','),
    expected: Object.values(expected).flat().length,
  });
  const messages = files
    .read('job/target/messages.tsv')
    .trim()
    .split('\n')
    .map((line) => line.split('\t'));
  const { sinks } = resultFor(pipeline);
  for (const [sink, records] of Object.entries(expected)) {
    const onKafka = messages.filter(([topic]) => topic === sink).map(([, value]) => JSON.parse(value));
    expect(onKafka, `${sink} on Kafka`).toEqual(records);
    expect(
      sinks[sink].map(({ record }) => record),
      `${sink} in the replay`,
    ).toEqual(records);
  }
});
