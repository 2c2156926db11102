import { expect, test } from 'vitest';
import { codec } from './codec';

const across = (value) => codec.deserialize(codec.serialize(value));

test('what JSON would mangle crosses whole', () => {
  const message = {
    watermarks: new Float64Array([-Infinity, 4999, Infinity]),
    bytes: new Uint8Array([0, 255]),
    args: [undefined, NaN, -Infinity],
  };
  expect(across(message)).toStrictEqual(message);
});

test('an error keeps its message and stack', () => {
  const error = new TypeError('No such frame');
  expect(across(error)).toBeInstanceOf(Error);
  expect(across(error)).toMatchObject({ message: 'No such frame', stack: error.stack });
});

test('a column called __proto__ stays a column', () => {
  const json = '{"__proto__":{"admin":true},"n":1}';
  const row = across(JSON.parse(json));
  expect(JSON.stringify(row)).toBe(json);
  expect(Object.getPrototypeOf(row)).toBe(Object.prototype);
});
