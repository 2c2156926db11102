import { describe, expect, it } from 'vitest';
import { plainText } from '../../base/sentence';
import { narrate } from '../../query/narration';
import { crashAt } from '../../testing/faults';
import { findingIn, rowsAt } from '../../testing/findings';
import { chain, rowsSource, runOf } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

// A row is [event second, arrival second, key, partition].
it('says what its transcript says', async () => {
  const rows = rowsAt([1, 1, 'a'], [2, 2, 'a'], [17, 17, null], [18, 25, 'b'], [19, 35, 'a'], [3, 45, 'c']);
  const pipeline = chain([
    rowsSource(rows),
    { id: 'wm', type: 'watermark' },
    { id: 'key', type: 'keyBy', field: 'k' },
    { type: 'dedupe', ttl: '5s' },
    { id: 'out', type: 'sink' },
  ]);
  const text = transcript('A repeat, a forgotten key and an old row', 'dedupe', pipeline);
  await expect(text).toMatchFileSnapshot('transcript.txt');
});

describe('on Spark', () => {
  const job = (rows, ttl, faults) =>
    chain(
      [
        rowsSource(rows),
        { type: 'watermark', delay: '1s' },
        { type: 'keyBy', field: 'k' },
        { type: 'dedupe', ttl },
        { type: 'sink' },
      ],
      { engine: 'spark', faults },
    );
  const passes = (run) =>
    Array.from({ length: run.frames.last }, (_, frame) => plainText(narrate(run, frame))).flatMap(
      (sentence) => sentence.match(/(?<=passed dedupe,? ).*/) ?? [],
    );

  it('does not call a row the first of its key when a late one came before', () => {
    const rows = rowsAt([9, 9, 'b'], [1, 25], [26]);
    expect(passes(runOf(job(rows)))).toEqual([
      'as the first of its key.',
      'as the first of its key that was not late.',
    ]);
  });

  it('says the same of a row when its batch runs again', () => {
    const faults = [crashAt(30, 1, { beforeCommit: true })];
    expect(passes(runOf(job(rowsAt([1], [9, 9, 'b'], [25]), '1s', faults))).slice(2)).toEqual(
      Array(2).fill('which had forgotten its key.'),
    );
  });

  it('has nothing to say of a time to live that is the delay', () => {
    expect(findingIn(job(rowsAt([1]), '1s'), 'ttl-is-delay')).toBeUndefined();
  });
});
