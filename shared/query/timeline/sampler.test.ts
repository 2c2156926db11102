import { expect, test, vi } from 'vitest';
import { samplerOf } from './sampler';
import { everyNth } from './viewport';

test('gives the values at the sampled indexes, whatever was asked before', () => {
  const valueAt = (index) => (index % 7 === 3 ? NaN : index % 5);
  const sample = samplerOf(1001, valueAt);
  for (const stride of [8, 1, 64, 8, 2])
    for (const from of [0, 333, 5, 990])
      expect(sample([from, 1001], stride)).toEqual(everyNth([from, 1001], stride).map(valueAt));
});

test('after a pan, reads only the rows that came into view', () => {
  const valueAt = vi.fn((index) => index + 1);
  const sample = samplerOf(10_000, valueAt);
  sample([0, 1600], 16);
  valueAt.mockClear();
  expect(sample([160, 1760], 16)).toHaveLength(100);
  expect(valueAt).toHaveBeenCalledTimes(10);
});
