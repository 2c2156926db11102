import { BadInput } from '../base/problem';
import { finish } from '../base/work';
import { flinkSql } from '../export/sql';
import { inlineLoader } from '../input/inline-loader';
import { detached } from '../sql';
import { chain, rowsSource } from './pipelines';
import { sqlJob } from './sql';

export const exported = (pipeline, options = {}) => finish(flinkSql(pipeline, inlineLoader, options));

/** The problem for which a pipeline does not export, if any. */
export function refusalOf(pipeline) {
  try {
    exported(pipeline);
  } catch (error) {
    if (error instanceof BadInput) return error.problem;
    throw error;
  }
}

/** The graph of a SQL case, with no trace of its script. */
export const drawnFrom = ({ sql, tables }) => ({ ...detached(sqlJob(sql, tables)), formerScript: undefined });

const VALUES = [
  { a: 7, b: 2, x: 2.5, s: 'Ab', digits: '12', yes: true, nested: { n: 1 } },
  { a: -7, b: 0, x: -2.5, s: "it's", digits: 'x', yes: false, nested: { n: null } },
  { a: null, b: 3, x: 4, s: null, digits: null, yes: null, nested: null },
  { a: 3, b: 3, x: 1.005, s: '', digits: '-1.5', yes: true, nested: { n: 5 } },
];

/** One of each operator and function of the classic syntax, and the nulls in which SQL differs from it. */
export const EXPRESSIONS = [
  'a + b * 2',
  '(a + b) * 2',
  'a - (b - 1)',
  '-(-a)',
  '-(a + 1)',
  'a / b',
  'a / 2',
  'a % b',
  'x % 2',
  '100000 * 100000',
  'a == b',
  'a != b',
  'a == 3',
  'a != 3',
  'a == null',
  'nested.n != null',
  'a < b',
  '!(a < b)',
  '!yes',
  'yes || a > 0',
  'a > 0 && (b == 0 || yes)',
  'yes ? a : x',
  'a > 0 ? "up" : null',
  'digits == 12',
  'digits > 0',
  's == yes',
  'a * 0.1 <= 0.7',
  '0.1 + 0.2',
  's + "-" + a',
  '"x" + x',
  '"is " + yes',
  'number(digits)',
  'digits * 2',
  'abs(a)',
  'round(x)',
  'round(x, 2)',
  'floor(x)',
  'ceil(x)',
  'min(a, b, 1)',
  'max(a, x)',
  'lower(s)',
  'upper(s)',
  'length(s)',
  'contains(s, "\'")',
  'startsWith(s, "A")',
  'endsWith(s, "b")',
  'coalesce(a, b)',
  'coalesce(null, s)',
  'eventTime() - ts',
  'nested',
  '"tab\\there\\nnext"',
];

export const computing = (expressions) =>
  chain([
    rowsSource(VALUES.map((row, at) => ({ ...row, ts: 60_250 + at, at: 61_000 + at }))),
    { type: 'map', set: Object.fromEntries(expressions.map((text, at) => [`c${at}`, text])) },
    { id: 'out', type: 'sink' },
  ]);

const AWKWARD = ["it's", 'a`b', 'select', '価格', 'a b', 'a.b', '-- x', '/* y', "'); DROP TABLE x; --"];

/** Every name and text of it means something to SQL. */
export const AWKWARD_JOB = {
  ...chain([
    rowsSource(
      [1, 2].map((n) => ({
        ...Object.fromEntries(AWKWARD.map((name) => [name, `${name}${n}`])),
        ts: n,
        at: n,
      })),
      { id: 'from' },
    ),
    { type: 'filter', label: "`;\nDROP VIEW x; -- '", where: 'field("it\'s") != "\'; --"' },
    { type: 'map', label: '*/ order', set: { 'x`; --': 'field("a b") + "\';\\n--"' } },
    { id: "a'b`c", type: 'sink' },
  ]),
  name: "A job's\nDROP TABLE x;",
  description: "One line\rSET 'a' = 'b';",
};
