import { firstIndex } from './search';

/**
 * Items in order of `start`, cheap to add at the back and to take from the front.
 * The items before `head` are gone.
 */
export interface SortedList<Item extends { start: number }> {
  items: Item[];
  head: number;
}

export function emptyList<Item extends { start: number }>(): SortedList<Item> {
  return { items: [], head: 0 };
}

export function sizeOf(list: SortedList<{ start: number }>): number {
  return list.items.length - list.head;
}

export function itemsOf<Item extends { start: number }>(list: SortedList<Item>): Item[] {
  return list.items.slice(list.head);
}

/** The index in `items` of the first item that starts after `time`. */
export function indexAfter(list: SortedList<{ start: number }>, time: number): number {
  const { items, head } = list;
  if (items.length === head || items[items.length - 1]!.start <= time) return items.length;
  return firstIndex(head, items.length, (index) => items[index]!.start > time);
}

/** Adds an item after those that start at the same time. */
export function insert<Item extends { start: number }>(list: SortedList<Item>, item: Item): void {
  const index = indexAfter(list, item.start);
  if (index === list.items.length) list.items.push(item);
  else list.items.splice(index, 0, item);
}

/** Removes and returns the items before an index in `items`. */
export function takeBefore<Item extends { start: number }>(list: SortedList<Item>, index: number): Item[] {
  const taken = list.items.slice(list.head, index);
  list.head += taken.length;
  if (list.head * 2 >= list.items.length) [list.items, list.head] = [itemsOf(list), 0];
  return taken;
}

export function mapList<Item extends { start: number }>(
  list: SortedList<Item>,
  copy: (item: Item) => Item,
): SortedList<Item> {
  return { items: itemsOf(list).map((item) => copy(item)), head: 0 };
}

/** The items that start from one time to another, both included. */
export function between<Item extends { start: number }>(
  list: SortedList<Item>,
  from: number,
  to: number,
): Item[] {
  return list.items.slice(indexAfter(list, from - 1), indexAfter(list, to));
}

/** The last item that starts at or before a time. */
export function latestAt<Item extends { start: number }>(
  list: SortedList<Item>,
  time: number,
): Item | undefined {
  const index = indexAfter(list, time) - 1;
  return index < list.head ? undefined : list.items[index];
}
