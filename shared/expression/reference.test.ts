import { expect, test } from 'vitest';
import { groupBy } from '../base/group-by';
import { FUNCTIONS } from './functions';
import { SQL_AGGREGATES } from './sql/aggregates';
import { SQL_FUNCTIONS } from './sql/functions';
import { LEFT_OUT } from './sql/unknown-function';

const cell = (text) => text.replaceAll('|', '\\|');
const tableOf = (functions) =>
  [
    '| function | gives |',
    '| --- | --- |',
    ...functions.map(({ usage, help }) => `| \`${cell(usage)}\` | ${cell(help).replaceAll('<', '&lt;')} |`),
  ].join('\n');

const groups = [...groupBy(Object.values(SQL_FUNCTIONS), ({ group }) => group)];

// After a change to a function, "npm run docs" writes the page anew.
test('the page of functions follows their tables', async () => {
  const page = `# Functions

A script's expressions are Flink SQL, and so are those of a filter or a map whose \`dialect\` is \`sql\`. Other filters and maps have [the classic syntax](#the-classic-syntax). \`npm run docs\` makes this page from the tables in \`shared/expression\`.

Types, results and refusals are those of Flink 2.2, whose answers are kept in \`cases/sql/expressions\`. Where Flink would fail the job, the run stops and names the row. A function is NULL if an operand is, unless it says otherwise. An operand with \`?\`, or a clause in square brackets, may be left out.

## Operators

| kind | written |
| --- | --- |
| logic | \`AND\`, \`OR\`, \`NOT\`, \`IS [NOT] NULL\`, \`IS [NOT] TRUE\`, \`FALSE\` or \`UNKNOWN\`, \`CASE\` |
| comparison | \`=\`, \`<>\`, \`<\`, \`<=\`, \`>\`, \`>=\`, \`IS [NOT] DISTINCT FROM\`, \`[NOT] IN\`, \`[NOT] BETWEEN [SYMMETRIC]\` |
| numbers | \`+\`, \`-\`, \`*\`, \`/\`, \`%\` |
| text | \`\\|\\|\`, \`[NOT] LIKE\` and \`[NOT] SIMILAR TO\` with \`ESCAPE\`, \`IS [NOT] JSON\` |
| time | \`t + INTERVAL '5' SECOND\`, \`n * INTERVAL '1' DAY\`, \`(a - b) SECOND\`, \`(a, b) OVERLAPS (c, d)\` |
| structure | \`a[1]\`, \`m['key']\`, \`r.field\`, \`ARRAY[…]\`, \`MAP[…]\`, \`ROW(…)\` |
| types | \`CAST(x AS type)\`, which fails the job on a value that it cannot read, and \`TRY_CAST\`, which gives NULL |

\`AND\`, \`OR\`, \`CASE\` and \`IF\` compute their operands from the left, and only those that they need.

## What surprises people in Flink

Tidemark does all of this too.

| expression | in Flink |
| --- | --- |
| \`CONCAT('a', 1)\`, \`'1' + 1\`, \`n = '1'\`, \`a != b\` | is refused. Cast the value, and write \`<>\` |
| \`7 / 2\` | is 3. An integer wraps around when it overflows, and a DECIMAL becomes NULL |
| \`n / 0\` | fails the job, but for FLOAT and DOUBLE |
| \`COALESCE(a, n / 0)\` | fails the job, whatever \`a\` is |
| \`n IN (17.5)\` | is true of the INT 17: the list is cast to the type on the left |
| \`flag = 'true'\` | is never true |
| \`s LIKE ''\` | is true of any text |
| \`INTERVAL '1' WEEK\`, \`INTERVAL '1' QUARTER\` | are an hour and a month |
| \`INTERVAL '100' SECOND\` | is refused. \`SECOND(3)\` holds three digits, and nothing holds more |
| \`FLOOR(t TO DAY)\` on a TIMESTAMP_LTZ | misses midnight by an hour once the clocks have changed that day |

## Fields with no type

A field of a CSV or JSON file has no type unless a table declares one. It is taken as what is needed, and is NULL if it cannot be.

| needed | takes |
| --- | --- |
| text | any value, as its JSON text if it is no string |
| a number | a number, or digits in quotes. \`n / 2\` keeps its fraction, and \`n / 0\` is NULL. Arithmetic is in doubles, but exact with a [long number](semantics.md#long-numbers). \`SUM\` and \`AVG\` read any as a DOUBLE, so cast a long one to BIGINT or DECIMAL first |
| a condition | true, false, 1 or 0, also in quotes |
| a time | epoch milliseconds, or ISO 8601 text, which is in the source's time zone if it has no offset. For seconds, write \`TO_TIMESTAMP_LTZ(n, 0)\` |
| an ARRAY or a MAP | a list or an object, or its JSON text |

In a comparison it is taken as the type of the other side. Two such fields compare as in the classic syntax, but NULL with anything is NULL. A \`CAST\` gives it a type, and fails on what it cannot read.

${groups.map(([group, functions]) => `## ${group}\n\n${tableOf(functions)}`).join('\n\n')}

## Aggregates

${tableOf(Object.values(SQL_AGGREGATES))}

## Limits

These are refused by name, as Tidemark's own limits.

| what | is left out |
| --- | --- |
| functions | a user's own, and ${LEFT_OUT.map((name) => `\`${name}\``).join(', ')} |
| regular expressions | lookahead, back references, atomic groups, possessive quantifiers, a class inside a class, more than 1,000 repeats, and the flags x, d and U. They run on RE2, whose time for a match is linear in the text |
| syntax | subqueries outside a script ([Joins](joins.md#subqueries) has those within one), \`= ANY\` and \`= ALL\`, casts to BYTES or an INTERVAL, and literals of bytes or \`WITH LOCAL TIME ZONE\` |
| JSON paths | filters, lists of names, and functions other than \`length()\` |
| date formats | names of time zones other than UTC, and rare letters such as F |
| sizes | a computed text or list longer than 1,000,000, thousands of matches of an open-ended pattern in one long text, and a time more than 250,000 years away |

## Differences from Flink

- A time holds whole milliseconds, so finer digits are lost.
- The entries of a MAP come in the order in which they were put there, with whole-number keys first. Flink's order is that of a Java hash table.
- \`RAND\` with no seed and \`UUID\` depend on the record, so that every run of a job gives the same. Names of months and days are English, and weeks in a date format are those of the United States.
- Flink's planner simplifies some expressions first, so that \`x = x\` is true of NaN, and a part that would fail may never be computed. Tidemark computes what is written. It also runs the few expressions on which Flink's own code breaks, such as \`ARRAY_CONCAT\` of an INT and a BIGINT array that holds a NULL. \`ARRAY[1, 2][n]\` with \`n\` out of range is NULL here, and -1 there.
- A FLOAT of more than 8 digits prints as on Java 19 and later.

## The classic syntax

[Its operators](nodes.md#expressions) are JavaScript's, and it has no types. It is exact with [long numbers](semantics.md#long-numbers), such as a 19-digit id.

${tableOf(Object.values(FUNCTIONS))}
`;
  await expect(page).toMatchFileSnapshot('../../docs/functions.md');
});
