import { expect, test } from 'vitest';
import { plainText } from '../base/sentence';
import { finish } from '../base/work';
import { inlineLoader } from '../input/inline-loader';
import { crashAt, direct, rowsAt } from '../testing/faults';
import { runOf, windowed } from '../testing/pipelines';
import { refusal } from '../testing/sources';
import { scores } from './compare/comparison';
import { crashTest } from './faults/crash-test';
import { findingsOf } from './findings';
import { sweep } from './what-if/sweep';
import { explainRow } from './why';
import { explainSink } from './why/sink';

const run = { checkpointEvery: '10s', checkpointTimeout: '3s' };
const looping = windowed(rowsAt(...Array(30).fill(1)), { window: { cost: '1s' }, run });
const whyOf = (ran, row) => explainRow(ran, ran.node('in'), row);

test('a restart for a failed checkpoint is not called a crash', () => {
  const repeating = runOf(direct(rowsAt(...Array(6).fill(9)), { cost: '1s' }, run));
  expect(findingsOf(repeating).find(({ code }) => code === 'duplicate-effects').message).toContain(
    'after the restart for failed checkpoint 1 at 00:00:13',
  );
  const [{ title, verdict }] = whyOf(runOf(looping), 0);
  expect(`${title}. ${plainText(verdict)}`).toMatch(/lost in a restart\. .* failed checkpoint 1 /);
});

test('a record that an unaligned checkpoint saved is not told as lost', () => {
  const settings = { unaligned: true, checkpointEvery: '4500ms', faults: [crashAt(6)] };
  const saved = runOf(direct(rowsAt(...Array(10).fill(1)), { cost: '1s' }, settings));
  expect(whyOf(saved, 9).map(({ end }) => end)).toEqual(['written']);
});

test('a run that a loop cut off is not taken for a whole one', () => {
  const context = { loader: inlineLoader, run: () => undefined };
  expect(findingsOf(runOf(looping)).map(({ code }) => code)).toEqual(['checkpoints-fail']);
  const writing = runOf(direct(rowsAt(...Array(30).fill(1)), { cost: '1s' }, run));
  expect(plainText(explainSink(writing, 'out').verdict)).toContain('restart loop');
  expect(refusal(() => finish(crashTest(inlineLoader, { pipeline: looping }))).message).toContain(
    'restart loop',
  );
  expect(finish(scores(context, [{ title: 'A', ticket: 0, pipeline: looping }]))[0].refusal).toContain(
    'restart loop',
  );
  const axes = [{ path: ['checkpointTimeout'], values: ['3s', '1m'] }];
  expect(finish(sweep(context, { pipeline: looping, axes })).map(({ restartLoop }) => restartLoop)).toEqual([
    true,
    undefined,
  ]);
});
