import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BadInput } from '../base/problem';
import { withValue } from '../schema/edits';
import { parsePipeline } from '../graph/file';
import { SEEDED } from '../testing/arbitraries';
import { resultFor } from '../testing/pipelines';
import { fileEvents } from '../testing/sources';
import version1 from '../testing/version-1.tidemark.json';

/** Anything but a clear refusal is a fault. */
function survives(act) {
  try {
    act();
    return true;
  } catch (error) {
    if (error instanceof BadInput && !/undefined|NaN|\[object/.test(error.message)) return false;
    throw error;
  }
}

const SCRAPS = [
  '"',
  ',',
  ';',
  '\t',
  '\n',
  '\r',
  '{',
  '}',
  '[',
  ']',
  ':',
  '\\',
  '\0',
  '\uFEFF',
  '-',
  '1e999',
  'null',
  '__proto__',
  'é',
  ' ',
  '.',
];

const damaged = (text) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(4), fc.constantFrom('', ...SCRAPS)), {
      minLength: 1,
      maxLength: 4,
    })
    .map((cuts) =>
      cuts.reduce((now, [at, length, scrap]) => now.slice(0, at) + scrap + now.slice(at + length), text),
    );

test.each([
  ['CSV', 'ts,k,v\n2026-01-01T00:00:01Z,"a,b",1.5\n2026-01-01T00:00:02Z,c,2\n'],
  ['JSON Lines', '{"ts":1767225601000,"k":{"a":[1]}}\n{"ts":1767225602000,"k":"b"}\n'],
  ['a JSON array', '[{"ts":"2026-01-01 00:00:01","k":"a"},\n{"ts":"2026-01-01 00:00:02"}]'],
  [
    'kcat',
    '{"topic":"t","partition":0,"offset":1,"tstype":"create","ts":1767225601000,"key":"a","payload":"{\\"ts\\":1767225601000}"}\n',
  ],
  ['the console consumer', 'CreateTime:1767225601000\tPartition:0\tOffset:1\ta\t{"ts":1767225601000}\n'],
])('damaged %s is read or refused', (_, text) => {
  const outcomes = new Set();
  fc.assert(
    fc.property(
      damaged(text),
      fc.boolean(),
      (content, skipUnreadable) => void outcomes.add(survives(() => fileEvents(content, { skipUnreadable }))),
    ),
    { ...SEEDED, numRuns: 600 },
  );
  expect(outcomes.size).toBe(2);
});

test('any bytes are read or refused', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 200 }), (bytes) => void survives(() => fileEvents(bytes))),
    { ...SEEDED, numRuns: 600 },
  );
});

test('a pipeline with any value anywhere runs or is refused', () => {
  const pathsIn = (value, path = []) => [
    path,
    ...(typeof value === 'object' && value
      ? Object.entries(value).flatMap(([name, inner]) =>
          pathsIn(inner, [...path, Array.isArray(value) ? Number(name) : name]),
        )
      : []),
  ];
  const values = fc.constantFrom(
    undefined,
    null,
    true,
    0,
    -1,
    1.5,
    1e300,
    '',
    'x',
    '__proto__',
    'constructor',
    '-5s',
    [],
    [null],
    {},
    { kind: 'toString' },
  );
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.constantFrom(...pathsIn(version1).slice(1)), values, (path, value) => {
      outcomes.add(
        survives(() => resultFor(parsePipeline(JSON.stringify(withValue(version1, path, value))))),
      );
    }),
    { ...SEEDED, numRuns: 800 },
  );
  expect(outcomes.size).toBe(2);
});
