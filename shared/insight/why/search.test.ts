import { expect, test } from 'vitest';
import { withSetting } from '../../schema/edits';
import { runOf, windowed } from '../../testing/pipelines';
import { search } from './search';

const rows = [
  { card: 'A', shop: 'Rome, IT' },
  { card: 'B', shop: 'Oslo' },
  { card: 'B', shop: 'Rome, IT' },
].map((row, index) => ({ ts: 1000 * index, at: 1000 * index, ...row }));

function found(text, node = 'win', key = 'card') {
  const run = runOf(withSetting(windowed(rows), 'key', ['field'], key));
  return search(run, { node, text }).map(({ title }) => /^Row \d|card .*/.exec(title)[0]);
}

test.each(['B', 'b', 'card B', 'CARD  b', 'card=B', 'card: B', 'card == "B"', 'key B'])(
  '%s finds the window and the rows of that key',
  (text) => expect(found(text)).toEqual(['card B', 'Row 2', 'Row 3']),
);

test.each(['2', 'row 2', 'ROW  2', 'row2', 'Row #2', 'row: 2'])('%s finds that row', (text) =>
  expect(found(text)).toEqual(['Row 2']),
);

test('a field finds rows where it is no key, and part of a key finds its windows', () => {
  expect(found('card b', 'in')).toEqual(['Row 2', 'Row 3']);
  expect(found('card b', 'out')).toEqual(['card B, 00:00:09.999']);
  expect(found('shop rome, it')).toEqual(['Row 1', 'Row 3']);
  expect(found('shop=oslo', 'win', ['card', 'shop'])).toEqual(['card B, shop Oslo', 'Row 2']);
  expect(found('card B, shop Oslo', 'win', ['card', 'shop'])).toEqual(['card B, shop Oslo', 'Row 2']);
});

test.each(['shop B', 'card C', 'cardB', 'card'])('%s finds nothing', (text) =>
  expect(found(text)).toEqual([]),
);
