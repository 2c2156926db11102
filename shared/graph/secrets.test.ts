import { expect, test } from 'vitest';
import { readCases } from '../testing/cases';
import { lacksSecrets, masked } from './secrets';

const inTable = (options) =>
  `CREATE TABLE t (a INT) WITH ('connector' = 'kafka', ${options});\nSELECT 'ok' FROM t;`;
const widths = (text) => text.split('\n').map((line) => line.length);

test.each([
  ...[
    "'password' = 'hunter2'",
    "'password' = '222222'",
    "'topic'='a','properties.ssl.keystore.password'='hunter2','format'='json'",
    `'properties.sasl.jaas.config' = 'PlainLoginModule required\n  username="u" password="hunter2";'`,
    "'password' = 'it''s hunter2'",
    "'value.avro-confluent.basic-auth.user-info' = 'u:hunter2'",
    "'value.avro-confluent.url' = 'https://u:hunter2@registry'",
    "'nobody.knows.this' = 'hunter2'",
    "'sink.headers' = 'Authorization: Bearer hunter2'",
    "'url' = 'jdbc:postgresql://db/shop?user=u&password=hunter2&ssl=true'",
    "'url' = 'jdbc:oracle:thin:scott/hunter2@db'",
    "'url' = 'https://hooks.example/services/hunter2'",
    "'password' = -- rotated\n 'hunter2'",
    "-- 'password' = 'hunter2',\n'topic' = 'a'",
    // With mistakes.
    "'password' = 'hunter2",
    "'topic' = 'a, 'password' = 'hunter2'",
    "'topic' = 'a' 'password' = 'hunter2'",
    "'password' 'hunter2'",
    '"password" = "hunter2"',
    "'password' = hunter2",
  ].map(inTable),
  "CREATE TABLE t (a INT COMMENT 'open) WITH ('password' = 'hunter2');",
  "SELECT * FROM t /*+ OPTIONS('password' = 'hunter2') */",
  "SET 's3.secret-key' = 'hunter2';",
  'SET s3.secret-key=hunter2;',
])('hides the secret in %s, and moves nothing', (text) => {
  expect(masked(text)).not.toMatch(/hunter|2/);
  expect(widths(masked(text))).toEqual(widths(text));
});

test.each([
  inTable(
    "'key.fields' = 'id', 'url' = 'jdbc:mysql://db:3306/shop', 'path' = 's3://b/c/d', 'sink.buffer-flush.interval' = '2 s'",
  ),
  inTable("'fields.token.length' = '5', 'fields.password.kind' = 'random'"),
  "CREATE TABLE t (a INT) WITH ('format' = 'json') -- note\n;\nSELECT * FROM t WHERE page IN ('oauth', 'y') AND 'token' = 'x'",
  "WITH x AS (SELECT MAP['secret', 'b'], REGEXP_EXTRACT(url, '&key=([a-z]+)', 1) FROM t) SELECT * FROM x",
  "SET table.local-time-zone = Europe/Berlin; SET 'parallelism.default' = '2'; BEGIN STATEMENT SET; INSERT INTO s SELECT 'a' FROM t; END;",
])('leaves alone %s', (text) => {
  expect(masked(text)).toBe(text);
});

test('leaves alone every script that Flink was asked about', () => {
  for (const { sql } of ['streams', 'queries', 'windows', 'over'].flatMap((name) => readCases(`sql/${name}`)))
    expect(masked(sql)).toBe(sql);
});

test('tells a script whose secrets are gone', () => {
  const script = inTable("'password' = 'hunter2'");
  expect([script, masked(script)].map(lacksSecrets)).toEqual([false, true]);
});
