import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { resultOf } from '../insight/result';
import { canonical, CASES, readCases } from '../testing/cases';
import { runSql } from '../testing/sql';
import { readScript } from '.';

const files = readdirSync(`${CASES}sql`).filter((file) => file.endsWith('.jsonl'));
const sorted = (rows) => rows.map(canonical).toSorted();

describe.each(files)("real Flink's answers in %s", (file) => {
  test.each(readCases(`sql/${file.replace('.jsonl', '')}`).map((each) => [each.name, each]))(
    '%s',
    (_name, { sql, tables, expected }) => {
      const cause = new RegExp(expected.mentions, 'i');
      if (expected.refused) {
        const { message, place } = readScript(sql).problem ?? {};
        expect(message, expected.refused).toMatch(cause);
        expect(message).not.toMatch(/limit of Tidemark/);
        expect(place).toMatch(/^line \d+, column \d+$/);
      } else if (expected.failed) {
        expect(() => runSql(sql, tables), expected.failed).toThrow(cause);
        expect(() => runSql(sql, tables)).toThrow(/Flink would fail/);
      } else if (expected.limit) {
        expect(readScript(sql).problem?.message).toMatch(cause);
        expect(readScript(sql).problem.message).toMatch(/limit of Tidemark/);
      } else {
        const { sinks } = resultOf(runSql(sql, tables));
        for (const [sink, { table, changes }] of Object.entries(expected.sinks)) {
          const wanted = table ?? changes.flatMap(([at, n, record]) => Array(n).fill({ at, record }));
          const rows = sinks[sink].map(({ at, record }) => (table ? record : { at, record }));
          expect(sorted(rows), sink).toEqual(sorted(wanted));
        }
      }
    },
  );
});
