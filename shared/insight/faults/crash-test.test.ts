import { describe, expect, it } from 'vitest';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { rowsAt, sessions } from '../../testing/findings';
import { windowed } from '../../testing/pipelines';
import { crashTest } from './crash-test';
import { describeTrial } from './crash-test-words';
import { HARMS } from './differences';

const tested = (pipeline, options = {}) => finish(crashTest(inlineLoader, { pipeline, ...options }));
const harmsOf = ({ sinks: { out } }) => HARMS.filter((harm) => out[harm].crashes > 0);
const rows = rowsAt([1], [2], [12], [25], [41]);
const run = { checkpointEvery: '20s' };

describe('crash everywhere', () => {
  it.each([
    [{ delivery: 'append' }, ['repeated']],
    [{ delivery: 'webhook' }, ['repeated']],
    [{ delivery: 'webhook', idFields: ['k', 'windowStart'] }, []],
    [{ delivery: 'idempotent' }, []],
    [{ delivery: 'transactional' }, []],
    [{ delivery: 'transactional', readUncommitted: true }, ['repeated']],
  ])('%o comes to %o', (sink, harms) => {
    expect(harmsOf(tested(windowed(rows, { sink, run })))).toEqual(harms);
  });

  it('finds what a source that cannot rewind loses', () => {
    expect(
      harmsOf(
        tested(windowed(rows, { source: { replayable: false }, sink: { delivery: 'transactional' }, run })),
      ),
    ).toContain('lost');
  });

  it('finds that a backlog merges two sessions', () => {
    // Live, the first session is gone when the row at 8 s comes, so it starts another.
    const pipeline = windowed(rowsAt([0], [12, 12, 'b'], [8, 13], [40]), {
      window: sessions('10s'),
      sink: { delivery: 'transactional' },
    });
    const { changed } = tested(pipeline).sinks.out;
    expect(changed.first.message).toContain('gives way to the pane of session 00:00:00–00:00:18');
  });

  it('says when it tries a sample', () => {
    const report = tested(windowed(rows, { run }), { crashes: 2 });
    expect(describeTrial(report)).toMatch(/^Tried 2 crashes.*a sample/);
  });
});
