import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BadInput } from '../base/problem';
import { SEEDED } from '../testing/arbitraries';
import { chain, resultFor, rowsSource } from '../testing/pipelines';
import { parseExpression } from './parse';

const ROW = { ts: 1500, at: 2000, n: 3, card: 'Ab', none: null, geo: { city: 'Oslo' }, 'unit price': 2.5 };

function valueOf(expression) {
  const pipeline = chain([rowsSource([ROW]), { type: 'map', set: { result: expression } }, { type: 'sink' }]);
  return resultFor(pipeline).sinks.sink[0].record.result;
}

function mistakeIn(text) {
  try {
    return parseExpression(text) && undefined;
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    return error.problem;
  }
}

test.each([
  ['1 + n * 2', 7],
  ['(1 + n) % 3', 1],
  ['-n', -3],
  ['n >= 3 && card != "test"', true],
  ['n > 3 ? "many" : "few"', 'few'],
  ['card + "-" + n', 'Ab-3'],
  ['geo.city', 'Oslo'],
  ['field("unit price") * 2', 5],
  ['eventTime() + 1', 1501],
  ['abs(-2) + round(2.5) + min(4, n) + max(4, n)', 12],
  ['lower(card) + upper(card)', 'abAB'],
  ['contains(card, "b") && !startsWith(card, "b")', true],
  ['coalesce(none, missing, n)', 3],
  ['none + 1', null],
  ['n / 0', null],
  ['n % 0', null],
  ['none == null', true],
  ['missing != 0', true],
  ['none < 1 || none >= 1', false],
  ['!none', true],
  ['none ? 1 : 2', 2],
  ['constructor', null],
  ['geo.__proto__', null],
])('%s is %j', (expression, value) => expect(valueOf(expression)).toEqual(value));

test('a filter passes only true, and a map reads the record as it came in', () => {
  const passes = (where) =>
    resultFor(chain([rowsSource([ROW]), { type: 'filter', where }, { type: 'sink' }])).sinks.sink.length;
  expect(['n == 3', 'n', 'card', 'none'].map(passes)).toEqual([1, 0, 0, 0]);
  const swap = { type: 'map', set: { n: 'card', card: 'n' } };
  const [{ record }] = resultFor(chain([rowsSource([ROW]), swap, { type: 'sink' }])).sinks.sink;
  expect(record).toEqual({ ...ROW, n: 'Ab', card: 3 });
});

test.each([
  ['n = 3', 2, 'write =='],
  ['n === 3', 2, 'Write =='],
  ['n > 1 and n < 5', 6, 'Write &&'],
  ['1 + rond(n)', 4, 'round'],
  ['"abs" + abs(1, 2)', 8, 'abs(x)'],
  ['unit price', 5, 'field('],
  ['n +', 3, 'Expected expression'],
  ['', 0, 'needs an expression'],
  [`${'-('.repeat(600)}1${')'.repeat(600)}`, 0, 'deep'],
  ['1+'.repeat(100_001), 0, 'longer than'],
])('mistake %# is marked at its character', (text, character, words) => {
  expect(mistakeIn(text)).toMatchObject({ character, message: expect.stringContaining(words) });
});

test('any jumble of tokens either runs or is refused at a character inside it', () => {
  const tokens =
    '( ) [ ] . , ? : ! - + * == < && || " \' 1 0.5 n card geo null true this abs min field \\'.split(' ');
  const jumbles = fc.array(fc.constantFrom(...tokens, ' '), { maxLength: 9 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(jumbles, (text) => {
      const mistake = mistakeIn(text);
      expect(mistake ? mistake.character <= text.length : valueOf(text) !== undefined).toBe(true);
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});
