import { expect, test } from 'vitest';
import { COLUMN, ROW } from './card-size';
import { labelAt, roomUnder } from './label-room';

const card = (x: number, y: number, sided = false) => ({ x, y, sided });

test('a label reaches to the cards beside it, and those of other rows do not hold it in', () => {
  const cards = [card(0, 0), card(COLUMN, 0, true), card(0, ROW)];
  expect(labelAt({ x: 163, y: 49 }, cards)).toMatchObject({ before: 19, after: 33, sided: true });
  expect(labelAt({ x: 163, y: ROW + 49 }, cards)).toMatchObject({ before: 19, after: 60, sided: false });
});

test('a note keeps clear of the lower cards of the next column, and of the wires to them', () => {
  const roomWith = (y: number) => roomUnder(card(0, 0), [card(0, 0), card(COLUMN, y)]);
  expect([0, ROW / 2, ROW].map(roomWith)).toEqual(['free', 'card', 'column']);
});
