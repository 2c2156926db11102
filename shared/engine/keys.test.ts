import { expect, test } from 'vitest';
import { chain, resultFor, rowsSource } from '../testing/pipelines';

test.each(['flink', 'spark', 'kafka-streams', 'batch'])('on %s a key ends at a watermark node', (engine) => {
  const events = ['a', 'b'].map((k) => ({ ts: 1, at: 1, k }));
  const count = {
    type: 'window',
    window: { kind: 'tumbling', size: '1s' },
    aggregates: [{ fn: 'count', as: 'n' }],
  };
  const pipeline = chain(
    [rowsSource(events), { type: 'keyBy', field: 'k' }, { type: 'watermark' }, count, { type: 'sink' }],
    { engine },
  );
  expect(resultFor(pipeline).sinks.sink.map(({ record }) => record)).toEqual([
    { windowStart: 0, windowEnd: 1000, n: 2 },
  ]);
});
