import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LazyList } from '../../base/listing';
import { identity } from '../../base/values';
import { differenceOf } from './difference';
import { isSpoiltResult, parseSavedResult } from './saved-result';

const row = (at, record, more = {}) => ({ at, record, ...more });
const result = (out) => ({ sinks: { out }, late: {} });
const listed = (part) => (part instanceof LazyList ? [...part] : part);
const between = (was, is, key?) => {
  const [sink] = differenceOf(result(was), result(is), () => key).sinks;
  return sink && Object.fromEntries(Object.entries(sink).map(([name, part]) => [name, listed(part)]));
};
const saved = (rows) => [...parseSavedResult(JSON.stringify(result(rows))).sinks.out];

describe('a difference', () => {
  test('tells missing, new, changed and moved rows apart', () => {
    const was = [row(1, { k: 'a', n: 1 }), row(2, { k: 'b', n: 1 }), row(3, { k: 'c', n: 1 })];
    const is = [row(2, { k: 'd', n: 1 }), row(4, { k: 'b', n: 2 }), row(5, { k: 'c', n: 1 })];
    expect(between(was, is, { fields: ['k'] })).toEqual({
      sink: 'out',
      expected: 3,
      actual: 3,
      missing: [was[0]],
      new: [is[0]],
      changed: [{ expected: was[1], actual: is[1] }],
      moved: [{ expected: was[2], actual: is[2] }],
    });
  });

  test('with no key, pairs only rows of one time that mostly agree', () => {
    const was = [row(1, { a: 1, b: 1, c: 1 }), row(1, { a: 2, b: 2, c: 2 }), row(2, { a: 3, b: 3, c: 3 })];
    const is = [row(1, { a: 2, b: 2, c: 9 }), row(1, { a: 1, b: 9, c: 9 }), row(3, { a: 3, b: 3, c: 9 })];
    expect(between(was, is)).toMatchObject({
      changed: [{ expected: was[1], actual: is[0] }],
      missing: [was[0], was[2]],
      new: [is[1], is[2]],
    });
  });

  test('does not go by a key that the saved rows lack', () => {
    const { changed } = between([row(1, { k: 'a', n: 1 })], [row(1, { key: 'a', n: 1 })], {
      fields: ['key'],
    });
    expect(changed).toHaveLength(1);
  });

  test('never takes a retraction for a change of its row', () => {
    const [was, is] = ['+I', '-D'].map((change) => [row(1, { k: 'a' }, { change })]);
    expect(between(was, is, { fields: ['k'] })).toMatchObject({ missing: was, new: is, changed: [] });
  });

  test('finds the first row that is out of order', () => {
    const [a, b, c] = [1, 2, 3].map((n) => row(0, { n }));
    expect(between([a, b, c], [a, c, b]).reordered).toEqual({ row: 2, expected: b, actual: c });
  });

  test('has empty sinks that come and go, and no node that drops nothing', () => {
    const [was, is] = [
      { sinks: { old: [] }, late: { a: 0, b: 2 } },
      { sinks: { constructor: [] }, late: { c: 1 } },
    ];
    expect(differenceOf(was, is, () => undefined)).toMatchObject({
      sinks: [
        { sink: 'constructor', expected: null, actual: 0 },
        { sink: 'old', expected: 0, actual: null },
      ],
      late: [
        { node: 'c', expected: 0, actual: 1 },
        { node: 'b', expected: 2, actual: 0 },
      ],
    });
  });

  test.each([
    ['9007199254740992', '9007199254740993'],
    [0.3, 0.1 + 0.2],
    [1, '1'],
    [null, 'null'],
    [[], {}],
    [
      [1, 2],
      [2, 1],
    ],
  ])('is found between %j and %j', (a, b) => {
    expect(between(saved([row(0, { v: a })]), [row(0, { v: b })])).toBeDefined();
  });

  test('is not found in what saving does to a value, wherever the row stands', () => {
    const value = fc.oneof(fc.jsonValue(), fc.double(), fc.constantFrom(-0, NaN, 1e17, -(2 ** 63), 1e21));
    fc.assert(
      fc.property(value, value, (a, b) => {
        const [was, is] = [saved([row(1, { a, b })]), [row(1, { b, a })]];
        expect(between(was, is)).toBeUndefined();
        expect(between(was, [row(0, {}), ...is])).toMatchObject({ missing: [], new: [row(0, {})] });
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test('accounts for every row, and for no more than a count of equal rows leaves over', () => {
    const small = fc.nat(2);
    const rows = fc.array(fc.record({ at: small, record: fc.record({ k: small, n: small }) }), {
      maxLength: 30,
    });
    const texts = (list) => list.map(identity).toSorted();
    const without = (list, others) => {
      const left = texts(list);
      for (const text of texts(others)) if (left.includes(text)) left.splice(left.indexOf(text), 1);
      return left;
    };
    fc.assert(
      fc.property(rows, rows, fc.constantFrom(undefined, { fields: ['k'] }), (was, is, key) => {
        const found = between(was, is, key);
        expect(found === undefined).toBe(identity(was) === identity(is));
        if (!found) return;
        const pairs = [...found.changed, ...found.moved];
        expect(texts([...found.missing, ...pairs.map(({ expected }) => expected)])).toEqual(without(was, is));
        expect(texts([...found.new, ...pairs.map(({ actual }) => actual)])).toEqual(without(is, was));
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('a saved result', () => {
  test('has the same rows in any layout, whatever their text holds', () => {
    const rows = fc.array(
      fc.record({
        at: fc.nat(),
        record: fc.record({ s: fc.constantFrom('"],[{', '\\', 'a,b'), list: fc.array(fc.array(fc.nat())) }),
      }),
    );
    fc.assert(
      fc.property(rows, rows, fc.constantFrom(0, 2, '\t'), (a, b, indent) => {
        const whole = {
          findings: [[1], { in: [2] }],
          sinks: { a, '[b': b },
          late: {},
          metrics: { list: [1, 2] },
        };
        const { sinks } = parseSavedResult(JSON.stringify(whole, null, indent));
        expect(JSON.stringify(sinks)).toBe(JSON.stringify(whole.sinks));
      }),
      { seed: 1 },
    );
  });

  test('keeps the digits of an id that was typed without quotes', () => {
    const { sinks } = parseSavedResult(
      '{"sinks":{"out":[{"at":0,"record":{"id":9007199254740993}}]},"late":{}}',
    );
    expect(sinks.out.at(0).record.id).toBe('9007199254740993');
  });

  test.each([
    ['password=hunter2', /^This is not a saved result/, false],
    ['{"id":1}\n{"id":2}', /^This is not a saved result/, false],
    [
      '{"sinks":{"out":[{"at":0,"record":{}},{"id":1}]},"late":{}}',
      /^sinks\.out\[1\]: This must be a row/,
      false,
    ],
    ['{"sinks":{"out":3},"late":{}}', /^sinks\.out: This must be a list/, false],
    ['{"sinks":{},"late":{"win":"1"}}', /^late\.win: This must be a number/, false],
    ['{"sinks":{"out":[{"at":0,"record":{}},]},"late":{}}', /comma too many/, false],
    ['{"sinks":{"out":[', /ends too early/, false],
    ['{\n"sinks": {\n<<<<<<< HEAD\n', /^line 3: A merge left a conflict/, true],
    ['SELECT\n<<<<<<< HEAD\n', /conflict/, false],
    ['\r\n', /empty/, true],
  ])('is not %j', (text, message, isSpoilt) => {
    expect(() => parseSavedResult(text)).toThrow(message);
    expect(isSpoiltResult(text)).toBe(isSpoilt);
  });
});
