export interface Position {
  x: number;
  y: number;
}

/** A card has this size at every zoom, so that saved positions always mean the same. */
export const NODE_SIZE = { width: 144, height: 98 };
export const GAP = { across: 52, down: 44 };
export const COLUMN = NODE_SIZE.width + GAP.across;
export const ROW = NODE_SIZE.height + GAP.down;

/** How far down a card each named input is, and how far along it the late output. */
export const PORTS = { left: 27, right: 71, late: 22 };
