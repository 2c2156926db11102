import { expect, test } from 'vitest';
import { identityAmong, isSameValue } from './same-value';

test.each([
  ['two orders of a sum', 0.1 + 0.2 + 0.3, 0.3 + 0.2 + 0.1, true],
  ['a sum that is whole in one order', 0.7 + 0.2 + 0.1, 0.1 + 0.2 + 0.7, true],
  ['terms that cancel', 0.1 + 0.2 - 0.3, 0.1 - 0.3 + 0.2, true],
  ['a nested sum', { left: { total: 0.1 + 0.2 } }, { left: { total: 0.3 } }, true],
  ['a cent in a hundred million', 100_000_000.01, 100_000_000.02, false],
  ['times 1 ms apart', 1_767_225_600_000, 1_767_225_600_001, false],
  ['fields that changed places', { a: 0.5, b: 1.5 }, { a: 1.5, b: 0.5 }, false],
  ['a number and its text', 1.5, '1.5', false],
])('%s', (_what, a, b, same) => {
  expect(a).not.toEqual(b);
  expect([isSameValue(a, b), isSameValue(b, a)]).toEqual([same, same]);
});

test('known values that are the same share a text, with any that comes later', () => {
  const textOf = identityAmong([0.6000000000000001, 0.5, 0.6]);
  expect([0.6000000000000001, 0.6, 0.5999999999999999, 0.5, 0.7].map(textOf)).toEqual([
    '0.6',
    '0.6',
    '0.6',
    '0.5',
    '0.7',
  ]);
});
