import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BadInput } from '../../base/problem';
import { evaluator } from '../evaluate';
import { sqlExpressionOf } from './resolve';
import { typeFrom } from './type-parser';
import { typeText } from './types';

const FOLDER = new URL('../../../cases/sql/expressions/', import.meta.url);
const read = (name) => readFileSync(new URL(name, FOLDER), 'utf8');
const linesOf = (name) =>
  read(name)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const { columns, rows } = JSON.parse(read('table.json'));
const types = new Map(Object.entries(columns).map(([name, type]) => [name, typeFrom(type)]));

/** Only the timestamps are written otherwise in a message than they are held. */
function valueOf(row, name) {
  const value = row[name] ?? null;
  const isTimestamp = value !== null && columns[name].startsWith('TIMESTAMP');
  return isTimestamp ? Date.parse(value.replace(' ', 'T').replace(/Z?$/, 'Z')) : value;
}

const records = { reader: (name) => (record) => valueOf(rows[record], name), time: () => 0 };

/** The last digits of a FLOAT depend on the version of Java, and those of a logarithm on the processor. */
function comparable(value, type) {
  if (typeof value !== 'number') return JSON.parse(JSON.stringify(value));
  return type === 'FLOAT'
    ? Math.fround(value) + 0
    : type === 'DOUBLE'
      ? Number(value.toPrecision(15))
      : value + 0;
}

function answerTo(sql, zone = 'UTC') {
  const orElse = (compute, fault) => {
    try {
      return compute();
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      return error.message.includes('limit of Tidemark') ? { limit: true } : fault;
    }
  };
  return orElse(
    () => {
      const expression = sqlExpressionOf(sql, { types });
      const [type, compute] = [typeText(expression.type), evaluator(expression, records, { zone })];
      return {
        type,
        values: rows.map((_, row) => orElse(() => comparable(compute(row), type), { failed: true })),
      };
    },
    { refused: true },
  );
}

// A line with `limit` is one that Flink runs and Tidemark must refuse as its own limit.
describe.each(readdirSync(FOLDER).filter((name) => name.endsWith('.jsonl')))('%s', (file) => {
  test.for(linesOf(file))('$sql', ({ sql, zone, refused, limit, type, values }) => {
    const flinks = values && {
      type,
      values: values.map((value) => (value?.failed ? { failed: true } : comparable(value, type))),
    };
    const [ours, wanted] = [answerTo(sql, zone), limit ? { limit } : refused ? { refused: true } : flinks];
    expect(ours, `${sql} gave ${JSON.stringify(ours)}, not ${JSON.stringify(wanted)}`).toEqual(wanted);
  });
});
