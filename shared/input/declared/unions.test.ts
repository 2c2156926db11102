import { expect, test } from 'vitest';
import { allRows, fileEvents, refusal } from '../../testing/sources';

const columnsOf = (types) => Object.entries(types).map(([name, type]) => ({ name, type }));
const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const AVRO = { scriptFormat: 'avro-confluent', timestamps: 'any', eventTime: undefined };

test("an Avro table reads the values within a dump's unions", () => {
  const columns = columnsOf({
    n: 'BIGINT',
    note: 'STRING',
    kind: 'STRING',
    at: 'TIMESTAMP(3)',
    tags: 'ARRAY<INT>',
    counts: 'MAP<STRING, INT>',
    home: 'ROW<city STRING>',
  });
  const wrapped = {
    n: { long: 5 },
    note: { string: 'a' },
    kind: { 'shop.Kind': 'NEW' },
    at: { long: 1773493159000 },
    tags: { array: [{ int: 1 }, null] },
    counts: { map: { int: 2 } },
    home: { 'shop.Address': { city: { string: 'Oslo' } } },
  };
  const plain = {
    n: 5,
    note: 'a',
    kind: 'NEW',
    at: 1773493159000,
    tags: [1, null],
    counts: { int: 2 },
    home: { city: 'Oslo' },
  };
  expect(allRows(fileEvents(lines(wrapped, plain), { ...AVRO, columns }).table)).toEqual([plain, plain]);
});

test("Debezium's rows lie under the name of their record", () => {
  const row = (name) => ({ 'db.shop.customers.Value': { id: 1, name: { string: name } } });
  const content = lines(
    { before: null, after: row('Ann'), op: 'c', ts_ms: { long: 1000 } },
    { before: row('Ann'), after: row('Anna'), op: 'u', ts_ms: { long: 2000 } },
  );
  const columns = columnsOf({ id: 'INT', name: 'STRING' });
  const { table, arrivalTimes } = fileEvents(content, {
    ...AVRO,
    scriptFormat: 'debezium-avro-confluent',
    changelog: 'debezium',
    columns,
  });
  expect([allRows(table).map(({ name }) => name), [...arrivalTimes]]).toEqual([
    ['Ann', 'Ann', 'Anna'],
    [1000, 2000, 2000],
  ]);
});

test("Flink's JSON format reads no union, and the message says so", () => {
  const read = () =>
    fileEvents(lines({ n: { long: 5 } }), { eventTime: undefined, columns: columnsOf({ n: 'BIGINT' }) });
  expect(refusal(read).message).toContain("'format' = 'avro-confluent'");
});
