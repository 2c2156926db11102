import type { BadInput } from '../../base/problem';
import { didYouMean } from '../../base/words';
import { ownLimit, refusalAt, type CallSyntax } from './syntax';

const listed = (names: string): string[] => names.split(' ');

/** Flink has these, and Tidemark does not. */
export const LEFT_OUT = listed(
  'ENCODE DECODE UNHEX PARSE_JSON TRY_PARSE_JSON OBJECT_OF OBJECT_UPDATE CURRENT_DATABASE PRINT ML_PREDICT ML_EVALUATE VECTOR_SEARCH GROUPING GROUPING_ID GROUP_ID',
);

const AGGREGATES = listed(
  'COUNT SUM AVG MIN MAX FIRST_VALUE LAST_VALUE LISTAGG COLLECT ARRAY_AGG STDDEV STDDEV_POP STDDEV_SAMP VARIANCE VAR_POP VAR_SAMP PERCENTILE APPROX_COUNT_DISTINCT JSON_ARRAYAGG JSON_OBJECTAGG SINGLE_VALUE',
);
const OVER_ONLY = listed('LAG LEAD ROW_NUMBER RANK DENSE_RANK NTILE CUME_DIST PERCENT_RANK');
const OF_WINDOWS = /^(TUMBLE|HOP|SESSION|CUMULATE)(_START|_END|_ROWTIME|_PROCTIME)?$/;

/** What other databases call a function that Flink has. */
const ELSEWHERE: Readonly<Record<string, string>> = {
  LENGTH: 'CHAR_LENGTH(text)',
  LEN: 'CHAR_LENGTH(text)',
  NVL: 'COALESCE(a, b)',
  POW: 'POWER(x, y)',
  SIZE: 'CARDINALITY(array)',
  ARRAY_LENGTH: 'CARDINALITY(array)',
  CONTAINS: "text LIKE '%part%'",
  REGEXP_LIKE: 'REGEXP(text, pattern)',
  SPLIT_PART: 'SPLIT_INDEX(text, separator, index)',
  GET_JSON_OBJECT: 'JSON_VALUE(json, path)',
  JSON_EXTRACT: 'JSON_VALUE(json, path)',
  DAY: 'DAYOFMONTH(t)',
  DATE: 'CAST(t AS DATE)',
  DATEDIFF: 'TIMESTAMPDIFF(DAY, earlier, later)',
  DATE_ADD: 'TIMESTAMPADD(DAY, n, t)',
  DATE_SUB: 'TIMESTAMPADD(DAY, -n, t)',
  DATE_TRUNC: 'FLOOR(t TO HOUR)',
  TO_CHAR: 'DATE_FORMAT(t, format)',
};

/** For a call that is no scalar function of ours. */
export function unknownFunction(call: CallSyntax, known: readonly string[]): BadInput {
  const { name } = call;
  const at = { from: call.from, to: Math.min(call.to, call.from + name.length) };
  if (LEFT_OUT.includes(name)) return ownLimit(at, `the function ${name}`);
  if (call.over || OVER_ONLY.includes(name))
    return refusalAt(
      call,
      `${name} is computed OVER other rows, and so cannot stand here. It belongs in a SELECT list, with an OVER clause.`,
    );
  if (AGGREGATES.includes(name))
    return refusalAt(
      call,
      `${name} is an aggregate, and cannot stand here. It belongs in the SELECT list or the HAVING of a query that groups, and not inside another aggregate.`,
    );
  if (OF_WINDOWS.test(name))
    return refusalAt(call, `${name} cannot stand here. It needs a query that is grouped by the same window.`);
  if (name === 'SOURCE_WATERMARK')
    return refusalAt(call, 'SOURCE_WATERMARK can only stand alone in a WATERMARK clause.');
  const hint = Object.hasOwn(ELSEWHERE, name)
    ? ` Write ${ELSEWHERE[name]}.`
    : didYouMean(name, [...known, ...AGGREGATES, ...OVER_ONLY]);
  return refusalAt(
    at,
    `Flink has no function ${name}.${hint} If it is a user's function, Tidemark cannot run it.`,
  );
}
