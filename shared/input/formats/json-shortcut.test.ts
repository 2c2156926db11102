import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { attempt, BadInput } from '../../base/problem';
import { SEEDED } from '../../testing/arbitraries';
import { allRows, tableOf } from '../../testing/sources';
import { JsonScanner } from './json-scanner';
import { JsonShortcut } from './json-shortcut';

afterEach(() => vi.restoreAllMocks());

function outcome(text, settings) {
  const table = attempt(() => tableOf(text, { format: 'json', ...settings }));
  if (table instanceof BadInput) return table.problem;
  const { place: _place, ...facts } = table.file;
  const rows = allRows(table);
  const { fields, width, tombstones } = table;
  const places = rows.map((_, row) => table.place(row));
  return { facts, fields, width, tombstones, rows, order: JSON.stringify(rows), places };
}

/** Gives how many rows took the shortcut. */
function expectAsParsed(text, settings = {}) {
  const write = vi.spyOn(JsonScanner.prototype, 'write');
  const quick = outcome(text, settings);
  const taken = write.mock.calls.length;
  vi.spyOn(JsonShortcut.prototype, 'take').mockImplementation(() => {});
  expect(quick).toEqual(outcome(text, settings));
  vi.restoreAllMocks();
  return taken;
}

const mostly = (usual, odd, weight = 12) =>
  fc.oneof({ arbitrary: usual, weight }, { arbitrary: odd, weight: 1 });
const among = (words) => fc.constantFrom(...words.split(' '));

const NUMBERS =
  `0 -0 7 -12 1.5 0.10 1e3 1E-2 -2.5e+2 1e999 123456789012345 9007199254740991 9007199254740992 123456789.123456 9007199254740993
-1767225600123456789 0.30000000000000004 1767225600.123 1767225600.123456 1767225600.123456789 123456789012345.6
1767225600000.00000001`.replaceAll('\n', ' ');
const TEXTS = String.raw`"" "a" "card-236" "2026-03-14T12:00:00Z" "a\"b" "\\" "\n" "\u00e9" "\/" "]}" "{" "\ud800" "NaN"`;
const ACCENTS = '"é" "e\u0301" "\\n\u0303" "😀" "\ufffd"';
const FAULTS = String.raw`01 1. .5 - +1 1.2.3 1e 1e+ 1.e3 12a NaN -Infinity nul True " "\x" 'a' [1, [1,] {"a":1,} ["\u0022"] ${'"\t"'}`;

const scalar = mostly(among(`${NUMBERS} ${TEXTS} ${ACCENTS} true false null`), among(FAULTS), 40);
const name = mostly(
  among('a b c d'),
  among('a.b é __proto__ 0 kafka capture \\u0061 payload topic partition offset'),
);
const style = mostly(among(',|: ,_|:_'), among('_,_|_:_ ,\t|: ,,|: ,|'));

function written(entries, how) {
  const [comma, colon] = how.replaceAll('_', ' ').split('|');
  return `{${entries.map(([key, value]) => `"${key}"${colon}${value}`).join(comma)}}`;
}

function objects(depth) {
  const list = fc.array(depth > 0 ? mostly(scalar, objects(0), 3) : scalar, { maxLength: 2 });
  const value = fc.oneof(
    scalar,
    scalar,
    scalar,
    list.map((items) => `[${items.join()}]`),
    ...(depth > 0 ? [objects(depth - 1)] : []),
  );
  const entry = fc.tuple(name, value);
  const entries = mostly(
    fc.uniqueArray(entry, { maxLength: 3, selector: ([key]) => key }),
    fc.array(entry, { maxLength: 4 }),
  );
  return fc.tuple(entries, style).map((parts) => written(...parts));
}

const object = objects(1);

const message = fc
  .tuple(
    fc.record({
      topic: fc.constant('"t"'),
      partition: mostly(among('0 1'), scalar),
      offset: among('5 6'),
      tstype: mostly(fc.constant('"logappend"'), among('"create" "logappenx" null'), 60),
      ts: mostly(among('1767225600000 5'), among('-1 null "5" -1e0')),
      headers: fc.oneof(
        scalar,
        object,
        fc.array(scalar, { maxLength: 3 }).map((items) => `[${items.join()}]`),
      ),
      key: mostly(scalar, object),
      payload: mostly(
        fc.oneof(object.map(JSON.stringify), object),
        fc.oneof(
          scalar,
          object.map((text) => JSON.stringify(JSON.stringify(text))),
        ),
      ),
    }),
    mostly(fc.constant(''), among('topic tstype ts key payload'), 20),
    mostly(
      fc.constant([]),
      fc.tuple(
        fc.tuple(
          among('arrived timestamp types payload_error capture key payload'),
          fc.oneof(scalar, object),
        ),
      ),
      8,
    ),
    style,
  )
  .map(([parts, lacking, more, how]) =>
    written([...Object.entries(parts).filter(([key]) => key !== lacking), ...more], how),
  );

const OTHER_LINES = ['', 'null', '% Reached end of topic t [3]', '{"capture":{"topic":"t","partitions":2}}'];

function files(usual, other) {
  const damaged = fc
    .tuple(usual, fc.nat(), fc.constantFrom('', '"', '\\', '}', '{', ',', ' ', '\r', '\n'))
    .map(([text, at, mark]) => text.slice(0, at % text.length) + mark + text.slice((at % text.length) + 1));
  const line = mostly(usual, fc.oneof(damaged, damaged, other, fc.constantFrom(...OTHER_LINES)), 6);
  const end = mostly(fc.constant('\n'), fc.constantFrom('\r\n', '\r', ',\n', ' \n ', ' ,\n', '', 'x\n'), 6);
  return fc
    .array(fc.tuple(line, end), { minLength: 40, maxLength: 60 })
    .map((lines) => lines.flat().join(''));
}

test.each([
  ['JSON Lines', files(object, message), {}],
  ['a dump', files(message, object), {}],
  ['a dump whose envelopes are its rows', files(message, object), { rowsIn: '.' }],
  ['a list', files(object, message).map((text) => `[\n${text}]`), {}],
])('the shortcut gives what JSON.parse does: %s', (_, texts, settings) => {
  let taken = 0;
  fc.assert(
    fc.property(texts, (text) => void (taken += expectAsParsed(text, settings))),
    { ...SEEDED, numRuns: 60 },
  );
  expect(taken).toBeGreaterThan(40);
});

const kcat = (n) => {
  const payload = JSON.stringify({ id: `id-${n}`, shop: { name: 'Åre' }, tags: [n], ...(n % 3 && { n }) });
  return JSON.stringify({ topic: 't', partition: 0, offset: n, ts: n, key: null, payload });
};
const many = (length, line) => Array.from({ length }, (_, n) => line(n)).join('\n');

test('all of an ordinary dump takes it, but the rows with a new field and those at the edge of the window', () => {
  expect(expectAsParsed(many(5000, kcat))).toBeGreaterThan(4995);
});

test('it counts its cells, which decide whether a new field gets a column', () => {
  const wide = (n, more = []) =>
    JSON.stringify(Object.fromEntries([...Array(40).keys(), ...more].map((key) => [`k${key}`, n])));
  const text = `${many(100, wide)}\n${wide(0, ['new'])}`;
  expect([expectAsParsed(text), tableOf(text).width]).toEqual([99, 41]);
});

test.each([
  ['objects', (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`],
  ['lists', (depth) => `{"a":${'['.repeat(depth)}${']'.repeat(depth)}}`],
])('it holds %s to the limit on nesting', (_, nested) => {
  for (const depth of [62, 63, 64, 65]) expectAsParsed(many(3, (n) => nested(n < 2 ? 62 : depth)));
  expectAsParsed(`${nested(64)}\n${nested(64)}\n${nested(64).replace('1', '{}')}`);
});
