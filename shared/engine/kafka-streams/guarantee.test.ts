import { expect, test } from 'vitest';
import { defaultTimeout } from '../../insight/findings/default-timeout';
import { direct, rowsAt } from '../../testing/faults';
import { runOf } from '../../testing/pipelines';
import { refusal } from '../../testing/sources';

// Each line is what `StreamsConfig` of Kafka Streams 4.1.2 accepts or refuses.
const job = (checkpointEvery, transactionTimeout, delivery = 'transactional') =>
  direct(rowsAt(1, 2), { delivery, transactionTimeout }, { engine: 'kafka-streams', checkpointEvery });

test.each([
  [10_000, undefined],
  [30_000, 30_000],
  [undefined, 100],
  [60_000, 1000, 'append'],
])('a commit interval of %s with a timeout of %s runs, with nothing to say', (...settings) => {
  expect(defaultTimeout(runOf(job(...settings)))).toEqual([]);
});

test.each([
  [30_001, 30_000],
  [undefined, 99],
])('a commit interval of %s with a timeout of %s is refused', (...settings) => {
  expect(refusal(() => runOf(job(...settings))).message).toMatch(/above its transaction timeout/);
});

test('with no stated timeout it runs, and says that the default would not do', () => {
  expect(defaultTimeout(runOf(job(10_001)))).toMatchObject([
    { severity: 'notice', message: expect.stringContaining('from its default of 10s') },
  ]);
});
