import { describe, expect, test } from 'vitest';
import { plainText } from '../../base/sentence';
import { readCases } from '../../testing/cases';
import { runOf, windowed } from '../../testing/pipelines';
import { cursorFor, placeOf } from './cursor';
import { jump } from './landmarks';
import { momentOf } from './moment';
import { narrate } from '../narration';
import { stateOf } from './state';

const NOON = Date.UTC(2026, 0, 1, 12);
const ROWS = [
  [1, 2],
  [4, 5],
  [13, 14],
  [8, 20],
].map(([ts, at]) => ({ ts: NOON + ts * 1000, at: NOON + at * 1000, k: 'a' }));

const delayed = (delay) => runOf(windowed(ROWS, { watermark: { delay } }));
const run = delayed('2s');
const next = (to, from = 0) => jump(run, { from, direction: 1, to, node: 'win' });
const sentence = (frame) => plainText(narrate(run, frame));

test('a frame says what it did and why, with its numbers', () => {
  expect(sentence(next('watermark'))).toMatch(/moved to 11:59:58\.999: 2s behind row 1/);
  expect(sentence(next('pane'))).toMatch(/12:00:00–12:00:10.* fired on time with n = 2 .*12:00:10\.999/);
  expect(sentence(next('drop'))).toMatch(/^Row 4 .*dropped.*12:00:10\.999.*12:00:09\.999/);
  expect(next('drop', next('drop'))).toBeUndefined();
});

test('the state at a frame holds what had been added by then', () => {
  const windowsAt = (frame) =>
    stateOf(run, { node: 'win', frame, offset: 0, limit: 10 }).rows.map(({ cells }) => cells[2]);
  expect([0, 1, next('pane') - 2, next('drop')].map(windowsAt)).toEqual([[], ['1'], ['2', '1'], ['1']]);
});

test('an edit keeps the time of the cursor and the picked row', () => {
  const frame = next('drop');
  const edited = delayed('10s');
  const cursor = cursorFor(
    edited,
    placeOf(run, { frame, mark: { kind: 'record', node: 'win', record: 3, frame } }),
  );
  expect(edited.frames.at.at(cursor.frame)).toBe(NOON + 20_000);
  expect(cursor.mark).toMatchObject({ node: 'win', record: 3 });
});

const FILES = [
  'flink-graphs',
  'flink-sql',
  'flink-crashes',
  'streaming-systems',
  'operators',
  'crashes',
  'sinks',
  'spark',
  'fraud-models',
];

describe.each(FILES)('every frame of %s', (file) => {
  test('has one sentence of words and clock times, and a state', () => {
    for (const { name, pipeline } of readCases(file).slice(0, 25)) {
      const each = runOf(pipeline);
      for (let frame = 0; frame <= each.frames.last; frame++) {
        const text = plainText(momentOf(each, frame).sentence);
        const states = pipeline.nodes.map(
          ({ id }) => stateOf(each, { node: id, frame, offset: 0, limit: 5 })?.rows ?? [],
        );
        expect(text, name).toMatch(/^\S.*\.$/);
        expect(text + JSON.stringify(states), name).not.toMatch(/undefined|NaN|Infinity|\[object/);
      }
    }
  });
});

test('a watermark that trails by a day is given with its day', () => {
  const slow = delayed('1 day');
  const frame = jump(slow, { from: 0, direction: 1, to: 'watermark', node: 'win' });
  expect(plainText(narrate(slow, frame))).toContain('moved to Dec 31 12:00:00.999');
});
