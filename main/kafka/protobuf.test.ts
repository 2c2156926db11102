import { expect, test } from 'vitest';
import { protobufDecoder } from './protobuf';

// The bytes are worked out from Protobuf's encoding guide. Those of protoc are in e2e/real-engines/capture.
const decode = (schema, hex, references = []) =>
  protobufDecoder(schema, references)(Buffer.from(`00${hex.replaceAll(' ', '')}`, 'hex'));

test('types that a registry has built in need no reference', () => {
  const schema = `syntax = "proto3"; import "confluent/meta.proto"; import "confluent/type/decimal.proto"; import "google/type/date.proto";
    message Sale {
      confluent.type.Decimal price = 1 [(confluent.field_meta) = { params: [{ key: "scale", value: "2" }] }];
      google.type.Date day = 2;
    }`;
  expect(decode(schema, '0a06 0a02fb2e 1802  1207 08ea0f 1003 180e')).toEqual({
    price: -12.34,
    day: '2026-03-14',
  });
});

test('a file may declare options, and share its package with one that it imports', () => {
  const text = `syntax = "proto3"; package a; import "google/protobuf/descriptor.proto";
    message Earlier { string s = 1; } extend google.protobuf.FieldOptions { bool private = 50000; }`;
  const schema =
    'syntax = "proto3"; package a; import "b.proto"; message Own { int32 n = 1 [(private) = true]; }';
  expect(decode(schema, '0805', [{ name: 'b.proto', text }])).toEqual({ n: 5 });
});

test('a field that was not set is null where the schema can tell', () => {
  const proto2 = 'syntax = "proto2"; message M { optional int32 a = 1; optional int64 b = 2 [default = 7]; }';
  expect(decode(proto2, '')).toEqual({ a: null, b: 7 });
  const edition =
    'edition = "2023"; message M { int32 a = 1; int32 b = 2 [features.field_presence = IMPLICIT]; }';
  expect(decode(edition, '')).toEqual({ a: null, b: 0 });
});

test('a map that is written out as entries is a map, and an enum may be newer than its schema', () => {
  const schema = `syntax = "proto3"; enum E { A = 0; } message M {
    repeated TagsEntry tags = 1; E e = 2;
    message TagsEntry { option map_entry = true; string key = 1; int32 value = 2; } }`;
  expect(decode(schema, '0a05 0a0161 1002  1009')).toEqual({ tags: { a: 2 }, e: 9 });
});

test('a type that is missing and a message that is cut short are faults', () => {
  expect(() => decode('syntax = "proto3"; message M { x.Gone g = 1; }', '')).toThrow('x.Gone');
  expect(() => decode('syntax = "proto3"; message M { string s = 1; }', '0a05 61')).toThrow('out of range');
});

test("a schema may be a descriptor in Base64, as Confluent's Python serializer registers it", () => {
  // It has Other, and then Outer with Ev within it.
  const schema =
    'CgdvLnByb3RvEgRzaG9wGh9nb29nbGUvcHJvdG9idWYvdGltZXN0YW1wLnByb3RvGh5nb29nbGUvcHJvdG9idWYvd3JhcHBlcnMucHJvdG8aHmdvb2dsZS9wcm90b2J1Zi9kdXJhdGlvbi5wcm90byISCgVPdGhlchIJCgF4GAEgASgJIpMDCgVPdXRlchqJAwoCRXYSDwoHdXNlcl9pZBgBIAEoCRIuCgpldmVudF90aW1lGAIgASgLMhouZ29vZ2xlLnByb3RvYnVmLlRpbWVzdGFtcBIOCgZhbW91bnQYAyABKAMSIAoGc3RhdHVzGAQgASgOMhAuc2hvcC5PdXRlci5Fdi5TEiAKAW0YBSADKAsyFS5zaG9wLk91dGVyLkV2Lk1FbnRyeRILCgNyYXcYBiABKAwSCQoBZhgHIAEoAhIJCgF1GAggASgEEgsKAWEYCSABKAlIABILCgFiGAogASgFSAASDAoEdGFncxgLIAMoCRIqCgRub3RlGAwgASgLMhwuZ29vZ2xlLnByb3RvYnVmLlN0cmluZ1ZhbHVlEiQKAWQYDSABKAsyGS5nb29nbGUucHJvdG9idWYuRHVyYXRpb24SCgoCZGQYDiABKAEaKAoGTUVudHJ5EgsKA2tleRgBIAEoCRINCgV2YWx1ZRgCIAEoBToCOAEiFgoBUxIHCgNORVcQABIICgRQQUlEEAFCAwoBb2IGcHJvdG8z';
  const bytes = '040200 0a0175 12020801 2001 2a050a01611002 5000 62040a026869'.replaceAll(' ', '');
  expect(protobufDecoder(schema, [])(Buffer.from(bytes, 'hex'))).toMatchObject({
    user_id: 'u',
    event_time: 1000,
    amount: 0,
    status: 'PAID',
    m: { a: 2 },
    a: null,
    b: 0,
    tags: [],
    note: 'hi',
    d: null,
  });
});
