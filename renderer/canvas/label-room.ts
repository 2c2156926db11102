import { COLUMN, NODE_SIZE, ROW, type Position } from './card-size';

/** The place of a wire's label, and how far it may reach to each side before it meets a card. */
export interface Label extends Position {
  before: number;
  after: number;
  /** Whether the card after it has a left and a right input, whose handles stand out further. */
  sided: boolean;
}

export interface Card extends Position {
  sided: boolean;
}

/** How far a label reaches up and down, and at most to each side. */
const REACH = { upright: 24, level: 60 };

/** How wide the note under a card may be: as the card, as its column, or as it likes. */
export function roomUnder(card: Position, cards: readonly Position[]): 'card' | 'column' | 'free' {
  // The wires to these cross the note's line, and so do those cards that are less than a row lower.
  const lower = cards.filter(({ x, y }) => x > card.x && x <= card.x + COLUMN * 1.5 && y > card.y);
  return lower.some(({ y }) => y < card.y + ROW) ? 'card' : lower.length > 0 ? 'column' : 'free';
}

export function labelAt({ x, y }: Position, cards: readonly Card[]): Label {
  const label = { x, y, before: REACH.level, after: REACH.level, sided: false };
  for (const card of cards) {
    if (y < card.y - REACH.upright || y > card.y + NODE_SIZE.height + REACH.upright) continue;
    const [before, after] = [x - card.x - NODE_SIZE.width, card.x - x];
    if (before >= 0) label.before = Math.min(label.before, before);
    if (after >= 0 && after < label.after) [label.after, label.sided] = [after, card.sided];
  }
  return label;
}
