/** The first items of a sequence, without asking it for more. Node 20 has no `take` on iterators. */
export function firstOf<Item>(items: Iterable<Item>, most: number): Item[] {
  const first: Item[] = [];
  for (const item of items) if (first.push(item) === most) break;
  return first;
}
