import { expect, test } from 'vitest';
import { masked } from './secrets';

test.each([
  "'password' = 'hunter2'",
  "'topic'='a','properties.ssl.keystore.password'='hunter2','format'='json'",
  `'properties.sasl.jaas.config' = 'PlainLoginModule required\n  username="u" password="hunter2";'`,
  "'password' = 'it''s hunter2'",
  "'value.avro-confluent.basic-auth.user-info' = 'u:hunter2'",
  "'aws.credentials.basic.secretkey' = 'hunter2'",
  "'s3.access-key' = 'hunter2'",
  "'url' = 'jdbc:postgresql://db/shop?user=u&password=hunter2&ssl=true'",
  "'uri' = 'mongodb://u:hunter2@db/shop'",
  "-- 'password' = 'hunter2'",
  "'password' = 'hunter2",
  "WITH ('password' 'hunter2'",
  'WITH ("password" = "hunter2"',
  "WITH ('password' = hunter2,",
  'SET s3.secret-key=hunter2;',
])('hides the secret in %s, and moves nothing', (text) => {
  expect(masked(text)).not.toMatch(/hunter|2/);
  expect(
    masked(text)
      .split('\n')
      .map((line) => line.length),
  ).toEqual(text.split('\n').map((line) => line.length));
  expect(masked(masked(text))).toBe(masked(text));
});

test.each([
  "'key.fields' = 'id', 'key.format' = 'json', 'url' = 'jdbc:mysql://db:3306/shop'",
  "SELECT `token` FROM t WHERE `password` = 'x' AND `author` = 'y'",
  "CASE WHEN kind = 'token' THEN 'a' END, MAP['secret', 'b'], JSON_OBJECT('token' : 'c')",
  "WHERE m['token'] = 'x' AND url LIKE '%?token=%' AND REGEXP_EXTRACT(url, '&key=([a-z]+)', 1) = 'a'",
  "WITH ('a' = 'token'\n) AS SELECT * FROM t WHERE 'auth' = kind",
  "'fields.token.length' = '5', 'fields.password.kind' = 'random'",
])('leaves alone what a job computes with: %s', (text) => {
  expect(masked(text)).toBe(text);
});
