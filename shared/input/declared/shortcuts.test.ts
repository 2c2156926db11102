import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attempt, BadInput } from '../../base/problem';
import { finish } from '../../base/work';
import { SEEDED } from '../../testing/arbitraries';
import { allRows, settingsOf, tableOf } from '../../testing/sources';
import { readEvents } from '../read-events';

function outcome(table, settings) {
  const events = attempt(() => finish(readEvents(table, settingsOf(settings))));
  if (events instanceof BadInput) return events.problem;
  const { eventTimes, order, notes, skipped } = events;
  return { eventTimes, order, notes, skipped, rows: allRows(events.table) };
}

/** A table need not have `parser` or `within`, and without them each value is decoded. */
function expectAsDecoded(rows, settings) {
  const table = tableOf(rows.map((row) => JSON.stringify(row)).join('\n'), { rowsIn: '.' });
  const plain = Object.assign(Object.create(table), { parser: undefined, within: undefined });
  expect(outcome(table, settings)).toEqual(outcome(plain, settings));
}

const piece = (usual, ...odd) =>
  fc.oneof(
    { arbitrary: fc.constantFrom(...usual), weight: 8 },
    { arbitrary: fc.constantFrom(...odd), weight: 1 },
  );

const time = fc
  .tuple(
    piece(['2026-03-14', '2024-02-29', '1969-12-31'], '2026-02-30', '2026-13-01', '0000-01-01', '2026-3-14'),
    piece(['T', ' '], 't', '_'),
    piece(['12:34:56', '00:00:00'], '24:00:00', '23:59:60', '25:00:00', '12:34', '1x:00:00'),
    piece(['', '.5', '.123', '.123456789'], '.', '.1234567890', ',5'),
    piece(['', 'Z'], 'z', '+01:00', '-0530', ' CET', 'ZZ', '+01:00[Europe/Berlin]'),
  )
  .map((pieces) => pieces.join(''));
const rowsOf = (value) => fc.array(fc.record({ v: value }), { minLength: 2, maxLength: 8 });
const decoding = {
  timestamps: fc.constantFrom('SQL', 'ISO-8601', 'any'),
  scriptFormat: fc.constantFrom('json', 'avro-confluent', 'protobuf'),
  ignoreParseErrors: fc.boolean(),
  skipUnreadable: fc.boolean(),
};
const declaring = (...types) =>
  fc.record({ ...decoding, columns: fc.constantFrom(...types).map((type) => [{ name: 'v', type }]) });
const RUNS = { ...SEEDED, numRuns: 300 };

test('a TIMESTAMP that is read from its bytes is the one that is decoded', () => {
  const values = fc.oneof(time, time, time, fc.constantFrom(null, 5));
  fc.assert(
    fc.property(rowsOf(values), declaring('TIMESTAMP(3)', 'TIMESTAMP_LTZ(3)'), expectAsDecoded),
    RUNS,
  );
});

test('so is a time of a source that declares no columns', () => {
  const settings = fc.record({
    eventTime: fc.constant('v'),
    timeZone: fc.constantFrom('UTC', 'Asia/Tokyo'),
    skipUnreadable: fc.boolean(),
  });
  fc.assert(fc.property(rowsOf(time), settings, expectAsDecoded), RUNS);
});

test('a ROW that is checked field by field fails where a whole one does', () => {
  const number = piece([1, null, '2'], 'x', 2 ** 40, { int: 1 });
  const inner = fc.oneof(fc.record({ n: number }), piece([null], 5, []));
  const row = fc.record({ s: number, n: number, r: inner, 'r.n': number }, { requiredKeys: [] });
  const values = fc.oneof(row, row, piece([null], 'x', { Named: { n: 'x' } }));
  const types = declaring('ROW<s STRING, n INT>', 'ROW<r ROW<n INT>>', 'ROW<`r.n` INT>');
  fc.assert(fc.property(rowsOf(values), types, expectAsDecoded), RUNS);
});
