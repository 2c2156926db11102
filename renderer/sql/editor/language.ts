import { SQLDialect } from '@codemirror/lang-sql';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { highlightCode, tags } from '@lezer/highlight';
import { AGGREGATE_CALLS, FUNCTION_CALLS } from '../vocabulary';

// Most of Flink's reserved words mean nothing in a job, and some words that do are not reserved.
export const KEYWORDS =
  `ALL AND AS ASC BEGIN BETWEEN BY CASE COMMENT CONSTRAINT CREATE CROSS CURRENT DAY DEFINE
  DESC DISTINCT DROP ELSE END ENFORCED ESCAPE EXCLUDING EXECUTE EXISTS FILTER FOLLOWING FOR FROM FULL FUNCTION
  GROUP HAVING HOUR IF IN INCLUDING INNER INSERT INTERVAL INTO IS JOIN KEY LATERAL LEFT LIKE LIMIT
  MATCH_RECOGNIZE MEASURES METADATA MINUTE MONTH NOT OF ON OR ORDER ORDINALITY OUTER OVER OVERWRITING PARTITION
  PARTITIONED PATTERN PRECEDING PRIMARY RANGE RESET RIGHT ROWS SECOND SELECT SET STATEMENT SYSTEM_TIME TABLE
  TEMPORARY THEN TO UNBOUNDED UNION USE USING VALUES VIEW VIRTUAL WATERMARK WHEN WHERE WINDOW WITH
  YEAR`.split(/\s+/);
export const TYPES =
  `ARRAY BIGINT BOOLEAN BYTES CHAR DATE DECIMAL DOUBLE FLOAT INT INTEGER MAP NUMERIC ROW SMALLINT
  STRING TIME TIMESTAMP TIMESTAMP_LTZ TINYINT VARCHAR`.split(/\s+/);
/** The planner knows these, so no table of functions has them. */
export const TABLE_FUNCTIONS = 'CUMULATE DESCRIPTOR HOP PROCTIME SESSION TUMBLE UNNEST'.split(' ');

const PLURALS = ['DAYS', 'HOURS', 'MINUTES', 'SECONDS'];
const CALLS = [...TABLE_FUNCTIONS, ...[...FUNCTION_CALLS, ...AGGREGATE_CALLS].map(({ name }) => name)];
const spaced = (words: readonly string[]): string => words.join(' ').toLowerCase();

const flink = SQLDialect.define({
  keywords: spaced([...KEYWORDS, ...PLURALS]),
  types: spaced(TYPES),
  builtin: spaced(CALLS.filter((name) => !KEYWORDS.includes(name) && !TYPES.includes(name))),
  identifierQuotes: '`',
  slashComments: true,
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, class: 'sql-keyword' },
  { tag: [tags.typeName, tags.standard(tags.name)], class: 'sql-builtin' },
  { tag: [tags.string, tags.number, tags.bool, tags.null], class: 'sql-literal' },
  { tag: tags.special(tags.string), class: 'sql-name' },
  { tag: tags.comment, class: 'sql-comment' },
]);

/** A script in pieces, each with the class that colours it. */
export function coloured(script: string): { text: string; className?: string }[] {
  const pieces: { text: string; className?: string }[] = [];
  highlightCode(
    script,
    flink.language.parser.parse(script),
    colours,
    (text, className) => pieces.push({ text, className: className || undefined }),
    () => pieces.push({ text: '\n' }),
  );
  return pieces;
}

export const language: Extension = [flink.language, syntaxHighlighting(colours)];
