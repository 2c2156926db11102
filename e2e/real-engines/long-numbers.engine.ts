import { expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { chain, rowsSource } from '../../shared/testing/pipelines';
import { tidemark } from '../cli/tidemark';

const USERS = [
  '1234567890123456781',
  '1234567890123456782',
  '-1234567890123456783',
  12,
  9007199254740991,
  '9007199254740993',
  '98765432109876543210987',
];
const ROWS = USERS.map((user, n) => ({
  ts: n + 1,
  at: n + 1,
  version: n % 2 ? '1.1' : '1.10',
  user,
  order: `123456789012345678${n}`,
  seconds: `1773493159.12345678${n + 1}`,
  card: 9007199254740980 + n,
}));
const EXPRESSIONS = [
  ...['+', '-', '*', '/', '%', '<', '=='].flatMap((sign) => [`user ${sign} 7`, `user ${sign} order`]),
  ...['-', 'abs', 'number', 'floor', 'ceil', 'round'].flatMap((name) => [
    `${name}(user)`,
    `${name}(seconds)`,
  ]),
  'round(user, -2)',
  'min(user, order, 1234567890123456782)',
  'max(user, 5)',
  'user / 0',
  'order + 1',
  '"u" + user',
  'version == "1.10"',
];

test('real Flink agrees on long numbers, and on keys that differ only in spelling', () => {
  const aggregates = ['sum', 'avg', 'min', 'max', 'first', 'countDistinct'].flatMap((fn) =>
    ['user', 'order', 'seconds', 'card'].map((field) => ({ fn, field, as: `${fn} ${field}` })),
  );
  const files = scratch();
  files.write(
    'job.json',
    chain([
      rowsSource(ROWS),
      { type: 'watermark' },
      { type: 'map', set: Object.fromEntries(EXPRESSIONS.map((text, index) => [`e${index}`, text])) },
      { type: 'keyBy', field: 'version' },
      { type: 'trailing', size: '1m', aggregates },
      { type: 'sink' },
    ]),
  );
  expect(tidemark(files, 'verify', 'job.json').stdout).toMatch(/^Flink 2\.2 agrees on 7 of 7 results\./);
});
