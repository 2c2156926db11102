import { expect, test } from 'vitest';
import { WindowState } from './keyed-state';

test('windows that share a start, or an end, have state of their own', () => {
  const state = new WindowState();
  const windows = [
    { start: 0, end: 10 },
    { start: 0, end: 20 },
    { start: 10, end: 20 },
  ];
  for (const [index, each] of windows.entries()) state.set(7, each, index);
  expect(windows.map((each) => state.get(7, each))).toEqual([0, 1, 2]);
  expect(state.get(8, windows[0])).toBeUndefined();

  state.delete(7, windows[0]);
  expect([...state.cells()]).toEqual([
    { key: 7, window: windows[1], value: 1 },
    { key: 7, window: windows[2], value: 2 },
  ]);
});
