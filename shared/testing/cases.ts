import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

export const CASES = new URL('../../cases/', import.meta.url).pathname;

export function readCases(name) {
  return readFileSync(`${CASES}${name}.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Text that is equal for equal values, fractions counting to 12 digits. */
export function canonical(value) {
  return JSON.stringify(value, (_, part) => {
    if (typeof part === 'number' && !Number.isInteger(part)) return Number(part.toPrecision(12));
    if (part?.constructor !== Object) return part;
    return Object.fromEntries(
      Object.keys(part)
        .toSorted()
        .map((name) => [name, part[name]]),
    );
  });
}

const pick = (object, model) => Object.fromEntries(Object.keys(model).map((name) => [name, object?.[name]]));

/** Holds a result to what a case states. Rows of one instant may come in any order. */
export function expectCase(result, expected) {
  for (const [sink, rows] of Object.entries(expected.sinks)) {
    const times = result.sinks[sink].map((row) => row.at);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    const stated = result.sinks[sink].map((row) => {
      const model = rows[0] ?? row;
      return { ...pick(row, model), pane: model.pane && pick(row.pane, model.pane) };
    });
    expect(stated.map(canonical).toSorted(), sink).toEqual(rows.map(canonical).toSorted());
  }
  expect(result.late).toMatchObject(expected.late ?? {});
  expect(result.metrics).toMatchObject(expected.metrics ?? {});
  for (const [code, raised] of Object.entries(expected.findings ?? {})) {
    expect(
      result.findings.some((finding) => finding.code === code),
      code,
    ).toBe(raised);
  }
}
