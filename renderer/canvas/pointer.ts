import type { Position } from './card-size';

export interface Pointer {
  clientX: number;
  clientY: number;
}

export const pointOf = ({ clientX, clientY }: Pointer): Position => ({ x: clientX, y: clientY });

/** Finds an element under the pointer, also behind a node that is being dragged. */
export function idUnder({ clientX, clientY }: Pointer, kind: 'node' | 'edge'): string | undefined {
  const found = document
    .elementsFromPoint(clientX, clientY)
    .map((element) => element.closest(`.react-flow__${kind}`));
  return found.find(Boolean)?.getAttribute('data-id') ?? undefined;
}

/** Not over a bar, the minimap or another panel. */
export function isOverGraph({ clientX, clientY }: Pointer): boolean {
  return !!document.elementFromPoint(clientX, clientY)?.closest('.react-flow__renderer');
}
