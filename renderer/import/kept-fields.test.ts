import { expect, test } from 'vitest';
import { keptFields } from './kept-fields';

const source = { id: 'in', type: 'source', file: 'a.csv', eventTime: 'ended', timeZone: 'Europe/Berlin' };
const preview = { fields: ['ts', 'ended', 'card', 'shop'], source: { eventTime: 'ts' }, key: 'shop' };

test('the fields that a job names come before the guesses', () => {
  expect(keptFields({ source, key: 'card' }, preview, {})).toEqual({
    settings: { eventTime: 'ended', timeZone: 'Europe/Berlin' },
    keepsKey: true,
    words: 'Key (card) and Event time (ended)',
  });
});

test('a field that the file lacks, or one that the user chose, is not kept', () => {
  const nothing = { settings: {}, keepsKey: false, words: '' };
  expect(keptFields({ source, key: 'card' }, { ...preview, fields: ['ts', 'shop'] }, {})).toEqual(nothing);
  expect(keptFields({ source, key: 'card' }, preview, { key: 'shop', eventTime: 'ts' })).toEqual(nothing);
});

test('a job with no key among its fields gets a guessed one only if it had no rows', () => {
  expect(keptFields({ source, key: null }, preview, {}).keepsKey).toBe(true);
  expect(keptFields({ source: { id: 'in', type: 'source' }, key: null }, preview, {}).keepsKey).toBe(false);
});
