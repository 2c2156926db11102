import { expect, test } from 'vitest';
import { checkPipeline } from '../graph/check';
import { rowsAt } from '../testing/findings';
import { windowed } from '../testing/pipelines';
import { deliveryNotes } from './delivery-notes';

const transactional = (transactionTimeout) => ({ delivery: 'transactional', transactionTimeout });

test.each([
  [transactional('15m'), '10s', []],
  [transactional('901s'), '10s', [/is above the 15m that a Kafka broker allows/]],
  [transactional('5s'), '10s', [/of out, 5s, is below the checkpoint interval of 10s/]],
  [transactional('10s'), '10s', [/is no longer than the checkpoint interval/]],
  [transactional('20m'), '30m', [/is above the 15m/, /is below the checkpoint interval/]],
  [transactional(), '10s', [/default of 1h .* it gets 15m/]],
  [transactional(), '20m', [/it gets 15m/, /15m, is below the checkpoint interval of 20m/]],
  [transactional('1m'), undefined, [/transactions of out never commit/]],
  [{}, '10s', []],
  [{}, undefined, [/at-least-once delivery to out is not guaranteed/]],
  [{ delivery: 'idempotent' }, undefined, [/at-least-once/]],
])('a sink of %j, with checkpoints every %s', (sink, checkpointEvery, notes) => {
  const { graph } = checkPipeline(windowed(rowsAt([1]), { sink, run: { checkpointEvery } }));
  expect(deliveryNotes(graph)).toEqual(notes.map((note) => expect.stringMatching(note)));
});
