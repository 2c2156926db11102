/** What an array and a `LazyList` have in common. */
export interface Listing<Item> extends Iterable<Item> {
  readonly length: number;
  at(index: number): Item | undefined;
  slice(from: number, to: number): Item[];
}

/** A list whose items are made each time that they are asked for, since millions of them would not fit in memory. */
export class LazyList<Item> implements Listing<Item> {
  constructor(
    readonly length: number,
    private readonly make: (index: number) => Item,
  ) {}

  at(index: number): Item | undefined {
    return index >= 0 && index < this.length ? this.make(index) : undefined;
  }

  slice(from: number, to: number): Item[] {
    const items: Item[] = [];
    for (let index = from; index < Math.min(to, this.length); index++) items.push(this.make(index));
    return items;
  }

  *[Symbol.iterator](): Iterator<Item> {
    for (let index = 0; index < this.length; index++) yield this.make(index);
  }

  toJSON(): Item[] {
    return this.slice(0, this.length);
  }
}

/** The first `most` items, each as `change` makes it. */
export function lazily<Item, Changed = Item>(
  items: Listing<Item>,
  most: number,
  change: (item: Item) => Changed = (item) => item as unknown as Changed,
): LazyList<Changed> {
  return new LazyList(Math.min(items.length, most), (index) => change(items.at(index)!));
}

export function everyIn<Item>(items: Iterable<Item>, test: (item: Item) => boolean): boolean {
  for (const item of items) if (!test(item)) return false;
  return true;
}
