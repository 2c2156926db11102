import { expect, test } from 'vitest';
import { cellText, cellValue } from './cell-values';

test.each([
  ['12.50', 12.5, 12.5],
  ['.5', 0.5, 0.5],
  ['+3', 3, 3],
  ['1e3', 1000, 1000],
  ['12,50', '12,50', 12.5],
  ['1,200', '1,200', 1200],
  ['007', '007', '007'],
  ['1234567890123456789', '1234567890123456789', '1234567890123456789'],
  ['1234567890123456800', '1234567890123456800', '1234567890123456800'],
  ['{"id": 1234567890123456789}', { id: '1234567890123456789' }, { id: '1234567890123456789' }],
  ['"12.50"', '12.50', '12.50'],
  ['-', '-', '-'],
  ['true', true, true],
  ['', undefined, undefined],
])('%j is %j, and among numbers %j', (typed, alone, amongNumbers) => {
  expect([cellValue(typed, false), cellValue(typed, true)]).toEqual([alone, amongNumbers]);
  expect(cellValue(cellText(alone, true), true)).toEqual(alone);
});
