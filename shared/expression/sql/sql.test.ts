import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BadInput } from '../../base/problem';
import { SEEDED } from '../../testing/arbitraries';
import { chain, resultFor, rowsSource } from '../../testing/pipelines';
import { evaluator } from '../evaluate';
import { SQL_FUNCTIONS } from './functions';
import { sqlExpressionOf } from './resolve';
import { typeFrom } from './type-parser';
import { typeText } from './types';

const NOON = Date.parse('2026-03-14T12:00:00Z');
const ROW = {
  ts: NOON,
  at: NOON + 500,
  n: 5,
  quoted: '7.50',
  id: '9007199254740993',
  blank: null,
  ok: 'true',
  url: 'https://shop.example/cart',
  wall: '2026-03-14 13:00:00',
  iso: '2026-03-14T12:00:00Z',
  tags: ['new', 'sale'],
  listed: '[1, 2]',
  geo: { city: 'Oslo' },
};

const map = (set) => ({ id: 'map', type: 'map', dialect: 'sql', set });
const recordsOf = (rows, ...nodes) =>
  resultFor(
    chain([rowsSource(rows, { timeZone: 'Europe/Berlin' }), ...nodes, { type: 'sink' }]),
  ).sinks.sink.map(({ record }) => record);
const valueOf = (expression) => recordsOf([ROW], map({ result: expression }))[0].result;

function problemOf(attempt) {
  try {
    return void attempt();
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    return error.problem;
  }
}

test.each([
  ['n > 3', true],
  ['n / 2', 2.5],
  ['n / 0', null],
  ['quoted * 2', 15],
  ['quoted = 7.5', true],
  ["n = '5'", true],
  ['n < quoted', true],
  ['n IN (4, 5)', true],
  ['url + 1', null],
  ['url > 1', null],
  ['blank = blank', null],
  ['id = 9007199254740992', false],
  ['CAST(id AS BIGINT) + 1', '9007199254740994'],
  ['CAST(quoted AS INT)', 7],
  ['TRY_CAST(url AS INT)', null],
  ['ROUND(n / 3, 2)', 1.67],
  ['ok AND n > 3', true],
  ['COALESCE(blank, n, 0)', 5],
  ["CONCAT(n, '-', geo.city)", '5-Oslo'],
  ['SUBSTRING(url, n + 4, 4)', 'shop'],
  ["SPLIT_INDEX(url, '/', 2)", 'shop.example'],
  ['tags[1]', 'new'],
  ['tags[3]', null],
  ['listed[2]', 2],
  ["geo['city']", 'Oslo'],
  ['CARDINALITY(tags) + CARDINALITY(geo)', 3],
  ['CARDINALITY(n)', null],
  ["ARRAY_CONTAINS(tags, 'sale')", true],
  ["JSON_VALUE(geo, '$.city')", 'Oslo'],
  ["DATE_FORMAT(ts, 'HH:mm')", '13:00'],
  ["DATE_FORMAT(wall, 'HH:mm')", '13:00'],
  ['HOUR(iso)', 13],
  ["iso + INTERVAL '1' SECOND", NOON + 1000],
  ["ts = TIMESTAMP '2026-03-14 13:00:00'", true],
  ["ts >= DATE '2026-03-14'", true],
  ['TIMESTAMPDIFF(SECOND, wall, iso)', 0],
  ['CAST(wall AS TIMESTAMP(3))', NOON + 3_600_000],
  ['HOUR(url)', null],
])('on fields with no type, %s is %j', (expression, value) => expect(valueOf(expression)).toEqual(value));

describe('filters and maps', () => {
  test('a filter passes only what is true, and needs a condition', () => {
    const rows = [1, 5, null].map((n) => ({ ...ROW, n }));
    const filter = (where) => ({ type: 'filter', dialect: 'sql', where });
    expect(recordsOf(rows, filter('NOT n > 3')).map(({ n }) => n)).toEqual([1]);
    expect(problemOf(() => recordsOf(rows, filter('UPPER(url)'))).message).toContain('must be a condition');
  });

  test("a map's fields have their types in the next node", () => {
    expect(
      recordsOf([ROW], map({ n: 'CAST(n AS INT)' }), { ...map({ half: 'n / 2' }), id: 'next' })[0].half,
    ).toBe(2);
  });

  test('SQL in the classic syntax is told to set the dialect', () => {
    expect(problemOf(() => recordsOf([ROW], { type: 'filter', where: 'n > 1 AND n < 9' })).remedy).toEqual({
      setting: ['dialect'],
      values: ['sql'],
    });
  });

  test('a failure names the node and the row', () => {
    const problem = problemOf(() => recordsOf([ROW, { ...ROW, n: 'five' }], map({ n: 'CAST(n AS INT)' })));
    expect(problem).toMatchObject({
      node: 'map',
      message: expect.stringMatching(
        /^Flink would fail the job on the row at \w+ 2\. "five" cannot be cast to INT/,
      ),
    });
  });

  test('the clock is the simulated one, and the watermark is NULL before the first', () => {
    const rows = [ROW, { ...ROW, ts: NOON + 9000, at: NOON + 9500 }];
    const clocks = map({ now: 'NOW()', time: 'LOCALTIME', mark: 'CURRENT_WATERMARK(ts)' });
    expect(recordsOf(rows, { type: 'watermark', delay: '2s' }, clocks)).toMatchObject([
      { now: NOON + 500, time: '13:00:00', mark: null },
      { now: NOON + 9500, time: '13:00:09', mark: NOON - 2001 },
    ]);
  });

  test('chance differs by record and by field, and is the same in each run', () => {
    const draw = () =>
      recordsOf([ROW, ROW], map({ a: 'UUID()', b: 'UUID()', c: 'RAND()' })).flatMap(({ a, b, c }) => [
        a,
        b,
        c,
      ]);
    expect(new Set(draw()).size).toBe(6);
    expect(draw()).toEqual(draw());
  });
});

const TYPES = new Map(
  Object.entries({
    i: 'INT',
    s: 'STRING',
    p: 'DECIMAL(10, 2)',
    x: 'DOUBLE',
    t: 'TIMESTAMP(3)',
    l: 'TIMESTAMP_LTZ(3)',
    d: 'DATE',
    a: 'ARRAY<INT>',
    m: 'MAP<STRING, INT>',
    b: 'BIGINT',
  }).map(([name, type]) => [name, typeFrom(type)]),
);
const TYPED = {
  ...ROW,
  i: -7,
  s: 'a,b',
  p: 1.25,
  x: 'NaN',
  t: NOON,
  l: NOON,
  d: '2026-03-14',
  a: [1, null],
  m: { k: 1 },
  b: '9223372036854775807',
};

function compute(text, row = TYPED) {
  const records = { reader: (name) => () => row[name] ?? null, time: () => 0 };
  return evaluator(sqlExpressionOf(text, { types: TYPES }), records, { zone: 'Asia/Kolkata' })(0);
}

test.each([
  ['CONCAT(s, i)', 'i', 'CAST(x AS STRING)'],
  ['1 + UPER(s)', 'UPER', 'Did you mean "UPPER"?'],
  ['LENGTH(s)', 'LENGTH', 'CHAR_LENGTH'],
  ['my_udf(s)', 'my_udf', "user's function"],
  ["ENCODE(s, 'UTF-8')", 'ENCODE', 'limit of Tidemark'],
  ['SUM(i) > 3', 'SUM(i)', 'aggregate'],
  ['i != 3', '!=', '<>'],
  ['t - t', 't - t', 'TIMESTAMPDIFF'],
  ['a[0]', '0', 'from 1'],
  ["t + INTERVAL '120' SECOND", "INTERVAL '120' SECOND", 'SECOND(3)'],
  ["REGEXP(s, 'a(?=b)')", "'a(?=b)'", 'lookahead'],
])('%s is refused at %s', (text, part, words) => {
  const { character, length, message } = problemOf(() => compute(text));
  expect([text.slice(character, character + length), message]).toEqual([
    part,
    expect.stringContaining(words),
  ]);
});

test.each([
  'CHAR(3)',
  'VARCHAR(9)',
  'MAP<STRING, ARRAY<DECIMAL(5, 2)>>',
  'ROW<`a b` TIMESTAMP_LTZ(3), `c``` TIME(0)>',
])('%s is written as it is read', (text) => expect(typeText(typeFrom(text))).toBe(text));

describe('no expression hangs a run or fills the memory', () => {
  const long = { s: `${'a'.repeat(20_000)}!` };
  const nested = (depth, wrap) => String(Array.from({ length: depth }).reduce(wrap, 's'));

  test.each([
    ["REGEXP(s, '^(a+)+$')", false],
    [`s LIKE '${'%a_'.repeat(30)}b'`, false],
    ["CHAR_LENGTH(REGEXP_REPLACE(s, 'a', 'bc'))", 40_001],
    ["s SIMILAR TO '(a|aa)*'", false],
    [`CHAR_LENGTH(${nested(95, (inner) => `NULLIF(${inner}, 'b')`)})`, 20_001],
    [Array.from({ length: 1000 }, (_, n) => `CHAR_LENGTH(s) = ${n}`).join(' OR '), false],
    [`s IN (${Array.from({ length: 5000 }, (_, n) => `'${n}'`).join()})`, false],
  ])('%# is computed', (text, value) => expect(compute(text, long)).toBe(value));

  test.each([
    'REPEAT(s, 2000000000)',
    "LPAD(s, 2000000000, 'x')",
    'CAST(s AS CHAR(2000000000))',
    "REPLACE(s, 'a', s)",
    "REGEXP_REPLACE(s, 'a', s)",
    "PRINTF('%2000000000s', s)",
    "REGEXP(s, '(a{1000}){1000}')",
    "REGEXP_COUNT(s, 'a*b|a')",
    nested(40, (inner) => `CAST(SPLIT(${inner}, '') AS STRING)`),
    nested(40, (inner) => `HEX(${inner})`),
    nested(40, (inner) => `JSON_STRING(${inner})`),
  ])('%# is refused as a limit', (text) => {
    expect(problemOf(() => compute(text, long)).message).toContain('limit of Tidemark');
  });
});

function expectSound(text) {
  const problem = problemOf(() => {
    const value = compute(text);
    expect(JSON.parse(JSON.stringify(value)), text).toEqual(value === 0 ? 0 : value);
  });
  expect(problem?.message ?? '', text).not.toContain('undefined');
  expect(problem?.character ?? 0).toBeLessThanOrEqual(text.length);
}

const ATOMS = [
  ...TYPES.keys(),
  ...Object.keys(ROW).filter((name) => name !== 'at'),
  'NULL',
  '0',
  '-1',
  '2147483647',
  '1e300',
  "''",
  "'('",
  "'yyyy'",
  "'$.a'",
  "TIME '01:02:03'",
  "INTERVAL '1' DAY",
  "INTERVAL '1' YEAR",
];

test('any function or operator on any values gives a JSON value or a problem', () => {
  const signs = ['+', '-', '*', '/', '%', '||', '=', '<', 'AND', 'LIKE', 'IS DISTINCT FROM'];
  const types = [
    'INT',
    'BIGINT',
    'DECIMAL(5, 1)',
    'FLOAT',
    'STRING',
    'BOOLEAN',
    'DATE',
    'TIME',
    'TIMESTAMP_LTZ(0)',
    'ARRAY<INT>',
    'MAP<INT, INT>',
  ];
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 2 }, fc.constantFrom(...ATOMS), tie('call'), tie('operation')),
    call: fc
      .tuple(fc.constantFrom(...Object.keys(SQL_FUNCTIONS), 'ROW'), fc.array(tie('value'), { maxLength: 3 }))
      .map(([name, operands]) => `${name}(${operands.join()})`),
    operation: fc
      .tuple(
        tie('value').map(String),
        tie('value').map(String),
        fc.constantFrom(...signs),
        fc.constantFrom(...types),
      )
      .chain(([a, b, sign, type]) =>
        fc.constantFrom(
          `(${a} ${sign} ${b})`,
          `CAST(${a} AS ${type})`,
          `(${a})[${b}]`,
          `(${a} IN (${b}))`,
          `ARRAY[${a}, ${b}]`,
          `MAP[${a}, ${b}]`,
          `FLOOR(${a} TO WEEK)`,
          `TIMESTAMPADD(MONTH, ${a}, ${b})`,
          `TIMESTAMPDIFF(YEAR, ${a}, ${b})`,
        ),
      ),
  }));
  fc.assert(fc.property(value, expectSound), { ...SEEDED, numRuns: 5000 });
});

test('any jumble of tokens gives a value or a problem', () => {
  const words =
    "( ) [ ] , . - * = CASE WHEN THEN END NOT IN BETWEEN AND CAST AS INT EXTRACT TRIM FROM DAY JSON_VALUE JSON_OBJECT VALUE DEFAULT ON ERROR INTERVAL OVERLAPS '1' ' i s t".split(
      ' ',
    );
  const jumbles = fc.array(fc.constantFrom(...words), { maxLength: 10 }).map((parts) => parts.join(' '));
  fc.assert(fc.property(jumbles, expectSound), { ...SEEDED, numRuns: 3000 });
});
