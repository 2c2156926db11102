import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { scratch } from '../../../main/testing/scratch';
import { freePorts } from '../kafka-broker';
import { STORE_PASSWORD } from './certificates';
import { capture, createTopic, java, listening, NOON, onTopic, servers, startWith } from './kafka';

async function register(subject, schemaType, schema, references = {}) {
  const response = await fetch(`${servers.registry}/subjects/${subject}/versions`, {
    method: 'POST',
    headers: { 'content-type': 'application/vnd.schemaregistry.v1+json' },
    body: JSON.stringify({
      schemaType,
      schema: schemaType === 'PROTOBUF' ? schema : JSON.stringify(schema),
      references: Object.entries(references).map(([name, named]) => ({ name, subject: named, version: 1 })),
    }),
  });
  const answer = await response.json();
  expect(answer).toHaveProperty('id');
  return answer.id;
}

/** Confluent's framing, as its documentation gives it: its serializers are not on Maven Central. */
function framed(id, ...parts) {
  const head = Buffer.alloc(5);
  head.writeInt32BE(id, 1);
  return Buffer.concat([head, ...parts.map((part) => Buffer.from(part))]);
}

const avro = async (schemas, json) => Buffer.from(await java('avro', { schemas, json }), 'base64');
const record = (name, fields) => ({
  type: 'record',
  name,
  namespace: 'shop',
  fields: Object.entries(fields).map(([field, type]) => ({ name: field, type })),
});
const decoded = (topic) => capture(topic, '--registry', servers.registry);

test('Avro: keys, references, several versions and bad messages', async () => {
  const country = { type: 'enum', name: 'Country', namespace: 'shop', symbols: ['CH', 'FR'] };
  const place = record('Place', { city: 'string', country: 'shop.Country' });
  const sale = record('Sale', {
    id: 'long',
    at: { type: 'long', logicalType: 'timestamp-micros' },
    place: ['null', 'shop.Place'],
  });
  const [older, key] = [record('Sale', { id: 'long' }), record('Key', { till: 'int' })];
  await register('country', 'AVRO', country);
  await register('place', 'AVRO', place, { 'shop.Country': 'country' });
  const olderId = await register('sales-value', 'AVRO', older);
  const saleId = await register('sales-value', 'AVRO', sale, { 'shop.Place': 'place' });
  const [keyId, textId] = [
    await register('sales-key', 'AVRO', key),
    await register('text', 'AVRO', { type: 'string' }),
  ];
  const bytes = await avro(
    [country, place, sale],
    `{"id": 9007199254740993, "at": ${NOON}999, "place": {"shop.Place": {"city": "Zürich", "country": "CH"}}}`,
  );
  await createTopic('sales', 1, [
    { key: framed(keyId, await avro([key], '{"till": 7}')), value: framed(saleId, bytes) },
    {
      key: framed(textId, await avro(['string'], '"a"')),
      value: framed(olderId, await avro([older], '{"id": -5}')),
    },
    { key: 'plain', value: null },
    { value: framed(saleId, bytes.subarray(0, -3)) },
    { value: framed(olderId, bytes) },
    { value: framed(99_999, bytes) },
  ]);
  const { status, stdout, messages } = await decoded('sales');
  expect(messages.map(({ key, payload, payload_error }) => [key, payload, payload_error])).toEqual([
    [{ till: 7 }, { id: '9007199254740993', at: NOON, place: { city: 'Zürich', country: 'CH' } }, undefined],
    ['a', { id: -5 }, undefined],
    ['plain', null, undefined],
    [null, null, expect.stringContaining(`does not fit schema ${saleId}:`)],
    [null, null, expect.stringContaining('bytes are left over')],
    [null, null, 'The schema registry has no schema 99999.'],
  ]);
  expect([status, stdout]).toEqual([0, expect.stringContaining('3 values could not be decoded')]);
  expect(messages.slice(0, 3).map(({ types }) => types)).toEqual([
    { 'kafka.key.till': 'plain', id: 'plain', at: 'timestamp-micros' },
    { id: 'plain' },
    undefined,
  ]);

  const without = await capture('sales');
  expect([without.status, without.stderr]).toEqual([
    2,
    expect.stringMatching(/No value could be decoded.*needs a schema registry.*--registry/),
  ]);
  expect(without.stdout + without.stderr).toContain('2 keys could not be decoded');
  expect(without.stdout + without.stderr).not.toContain('key.deserializer');
});

test('Protobuf: imports, message indexes, defaults and well-known types', async () => {
  const files = scratch();
  const place = 'syntax = "proto3"; package shop; message Place { string city_name = 1; }';
  const visit = `syntax = "proto3"; package shop;
    import "place.proto"; import "google/protobuf/timestamp.proto"; import "google/protobuf/duration.proto";
    import "google/protobuf/wrappers.proto"; import "google/protobuf/struct.proto"; import "google/protobuf/any.proto";
    enum Kind { UNKNOWN = 0; PAID = 1; }
    message Visit {
      int64 visit_id = 1; fixed64 big = 2; google.protobuf.Timestamp seen_at = 3; google.protobuf.Duration stay = 4;
      Place place = 5; Kind kind = 6; repeated sint32 steps = 7; map<int64, string> names = 8; float share = 9;
      optional int32 age = 10; google.protobuf.Int32Value score = 11; google.protobuf.Struct extra = 12;
      oneof by { string card = 13; bool cash = 14; }
      google.protobuf.Any detail = 15; string note = 16;
    }
    message Outer { enum Side { LEFT = 0; } message First { bool a = 1; } message Second { string b = 1; } int32 n = 1; }`;
  files.write('place.proto', place);
  files.write('visit.proto', visit);
  await register('place.proto', 'PROTOBUF', place);
  const id = await register('visits-value', 'PROTOBUF', visit, { 'place.proto': 'place.proto' });
  const protoc = (type, input) =>
    execFileSync(
      join(servers.folder, 'protoc.exe'),
      ['-I.', `-I${servers.folder}/include`, `--encode=shop.${type}`, 'visit.proto'],
      { cwd: files.folder, input },
    );
  const full = `visit_id: -9007199254740993 big: 18446744073709551615 seen_at { seconds: ${NOON / 1000} nanos: 5999999 }
    stay { seconds: -1 nanos: -500000000 } place { city_name: "Zürich" } kind: PAID steps: [-1, 2] share: 0.1 age: 0 score {}
    names { key: -12345678 value: "a" } names { key: 12345678 value: "b" } cash: false note: "n"
    extra { fields { key: "list" value { list_value { values { number_value: 0 } values { null_value: NULL_VALUE } values { string_value: "s" } } } } }
    detail { [type.googleapis.com/shop.Place] { city_name: "Bern" } }`;
  // Indexes are zigzag numbers after their count.
  await createTopic('visits', 1, [
    { value: framed(id, [0], protoc('Visit', full)) },
    { value: framed(id, [0], protoc('Visit', '')) },
    {
      key: framed(id, [2, 2], protoc('Outer', 'n: 3')),
      value: framed(id, [4, 2, 2], protoc('Outer.Second', 'b: "deep"')),
    },
    { value: framed(id, [2, 8]) },
  ]);
  const { messages } = await decoded('visits');
  expect(messages.map(({ payload, payload_error }) => payload ?? payload_error)).toEqual([
    {
      visit_id: '-9007199254740993',
      big: '18446744073709551615',
      seen_at: NOON + 5,
      stay: -1500,
      place: { city_name: 'Zürich' },
      kind: 'PAID',
      steps: [-1, 2],
      names: { '-12345678': 'a', 12345678: 'b' },
      share: 0.1,
      age: 0,
      score: 0,
      extra: { list: [0, null, 's'] },
      card: null,
      cash: false,
      detail: { type_url: 'type.googleapis.com/shop.Place', value: { city_name: 'Bern' } },
      note: 'n',
    },
    {
      visit_id: 0,
      big: 0,
      seen_at: null,
      stay: null,
      place: null,
      kind: 'UNKNOWN',
      steps: [],
      names: {},
      share: 0,
      age: null,
      score: null,
      extra: null,
      card: null,
      cash: null,
      detail: null,
      note: '',
    },
    { b: 'deep' },
    expect.stringContaining('names a message that the schema lacks'),
  ]);
  expect(messages[2].key).toEqual({ n: 3 });
});

test('JSON Schema: the text stays exact, with a registry or without', async () => {
  const id = await register('taps-value', 'JSON', {
    $schema: 'http://json-schema.org/draft-07/schema#',
    type: 'object',
  });
  await createTopic('taps', 1, [{ value: framed(id, '{"id":9007199254740993}') }]);
  for (const { messages } of [await decoded('taps'), await capture('taps')])
    expect(messages[0].payload).toBe('{"id":9007199254740993}');
});

describe('reaching the registry', () => {
  const ping = record('Ping', { n: 'int' });
  const GUID = '89791762-2336-4186-9674-299b90a802e2';
  let id;
  beforeAll(async () => {
    id = await register('pings-value', 'AVRO', ping);
    await createTopic('pings', 1, [
      { value: '{"n":0}' },
      { value: framed(id, await avro([ping], '{"n": 1}')) },
    ]);
  });

  /**
   * Apicurio with TLS and a login before it. It has no GUIDs, so that one route is a stand-in,
   * built from the documentation of Confluent's API.
   */
  async function guardedRegistry() {
    const tls = { pfx: readFileSync(join(servers.folder, 'server.p12')), passphrase: STORE_PASSWORD };
    const accepted = [`Basic ${btoa('ann:s3cret/@')}`, 'Bearer s3cret-token'];
    const server = createHttpsServer(tls, async ({ url, headers }, response) => {
      if (!accepted.includes(headers.authorization)) return response.writeHead(401).end('{"error_code":401}');
      const answer = await fetch(servers.registry + url.replace(`guids/${GUID}`, `ids/${id}`));
      return response.writeHead(answer.status).end(await answer.text());
    });
    return (await listening(server)).address;
  }
  const TRUST = `schema.registry.ssl.ca.location=${join(servers.folder, 'authority.pem')}`;
  const closed = async () => `127.0.0.1:${(await freePorts(1))[0]}`;

  test.each([
    [
      'basic.auth.user.info',
      (at) => [
        `schema.registry.url=https://${at}`,
        'basic.auth.credentials.source=USER_INFO',
        'basic.auth.user.info=ann:s3cret/@',
      ],
    ],
    ['the URL', (at) => [`schema.registry.url=https://ann:s3cret%2F%40@${at}/`]],
    [
      'the SASL login',
      (at) => [
        `schema.registry.url=https://${at}`,
        'security.protocol=PLAINTEXT',
        'basic.auth.credentials.source=SASL_INHERIT',
        'sasl.username=ann',
        'sasl.password=s3cret/@',
      ],
    ],
    [
      'a token, at the second of two URLs',
      (at, down) => [`schema.registry.url=https://${down},https://${at}`, 'bearer.auth.token=s3cret-token'],
    ],
  ])('it logs in by %s', async (_, properties) => {
    const { messages } = await startWith(
      [TRUST, ...properties(await guardedRegistry(), await closed())],
      onTopic('pings'),
    ).ended;
    expect(messages[1].payload).toEqual({ n: 1 });
  });

  test('a schema may be named by a GUID in a header', async () => {
    const header = Buffer.from(`01${GUID.replaceAll('-', '')}`, 'hex');
    await createTopic('headed', 1, [
      { value: await avro([ping], '{"n": 2}'), headers: [['__value_schema_id', header]] },
    ]);
    const properties = [
      TRUST,
      `schema.registry.url=https://${await guardedRegistry()}`,
      'bearer.auth.token=s3cret-token',
    ];
    expect((await startWith(properties, onTopic('headed')).ended).messages[0].payload).toEqual({ n: 2 });
  });

  test.each([
    [
      'refuses the login',
      async () => `https://ann:wrong-s3cret@${await guardedRegistry()}`,
      /refused the login \(HTTP 401\)/,
    ],
    [
      'wants a login',
      async () => `https://${await guardedRegistry()}`,
      /wants a login.*basic\.auth\.user\.info/,
    ],
    ['is down', async () => `http://ann:s3cret@${await closed()}`, /refused the connection/],
    ['hangs', async () => `http://${(await listening(createServer())).address}`, /did not answer within 1s/],
    [
      'stalls within its answer',
      async () =>
        `http://${(await listening(createServer((socket) => socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n{')))).address}`,
      /did not answer within 1s/,
    ],
    [
      'is something else',
      async () =>
        `http://${(await listening(createHttpServer((_, response) => response.writeHead(404).end('Lost')))).address}`,
      /Check its URL/,
    ],
  ])('one that %s ends the capture, and what came before is kept', async (_, url, cause) => {
    const { status, stderr, messages } = await startWith(
      [TRUST, 'request.timeout.ms=1000'],
      [...onTopic('pings'), '--registry', await url()],
    ).ended;
    expect([status, stderr, messages.length]).toEqual([2, expect.stringMatching(cause), 1]);
  });
});
