// Text on the canvas keeps its size on the screen while its room shrinks, so something has to give way.
// In a box marked `data-fit`, each part with a `data-rank` is kept if there is still room, the lowest rank
// first. The others get `data-yields`, which hides them whole unless their style has a shorter form.

const BOX = '[data-fit]';

/** Sizes are rounded, and letters may reach a little past their line. */
const fits = (box: Element): boolean =>
  box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight + 1;

function partsOf(box: HTMLElement): HTMLElement[] {
  return [box, ...box.querySelectorAll<HTMLElement>('[data-rank]')]
    .filter(({ dataset }) => dataset.rank)
    .sort((a, b) => Number(a.dataset.rank) - Number(b.dataset.rank));
}

function setYielding(parts: readonly HTMLElement[], yields: boolean): void {
  for (const part of parts) part.toggleAttribute('data-yields', yields);
}

/** All boxes take each step together, so that a step costs one layout however many there are. */
function fit(boxes: Iterable<HTMLElement>): void {
  const all = [...boxes].map((box) => ({ box, parts: partsOf(box) }));
  for (const { parts } of all) setYielding(parts, false);
  let open = all.filter(({ box }) => !fits(box));
  for (const { parts } of open) setYielding(parts, true);
  while (open.length > 0) {
    const tried = open.map(({ box, parts }) => ({ box, part: parts.splice(0, 1) }));
    for (const { part } of tried) setYielding(part, false);
    for (const { part } of tried.filter(({ box }) => !fits(box))) setYielding(part, true);
    open = open.filter(({ parts }) => parts.length > 0);
  }
}

/** Digits are all as wide, so most frames of a replay change no box's needs. */
const shapeOf = (text: string | null): string | undefined => text?.replace(/\d/g, '0');

function boxesChangedBy({ type, target, oldValue, addedNodes }: MutationRecord): HTMLElement[] {
  if (type === 'characterData' && shapeOf(oldValue) === shapeOf(target.nodeValue)) return [];
  const around = (target instanceof Element ? target : target.parentElement)?.closest<HTMLElement>(BOX);
  if (around) return [around];
  return [...addedNodes]
    .filter((node) => node instanceof HTMLElement)
    .flatMap((node) => (node.matches(BOX) ? [node] : [...node.querySelectorAll<HTMLElement>(BOX)]));
}

/** Fits the canvas's boxes before each paint in which their text, its zoom or its mode is new. Gives the stop. */
export function keepFitting(canvas: Element): () => void {
  const fitAll = (): void => fit(canvas.querySelectorAll<HTMLElement>(BOX));
  const texts = new MutationObserver((records) => fit(new Set(records.flatMap(boxesChangedBy))));
  const looks = new MutationObserver(fitAll);
  // Nothing can be measured while the canvas is hidden.
  const size = new ResizeObserver(fitAll);
  texts.observe(canvas, { subtree: true, childList: true, characterDataOldValue: true });
  looks.observe(canvas, { attributeFilter: ['style', 'data-detail', 'data-mode'] });
  size.observe(canvas);
  document.fonts.addEventListener('loadingdone', fitAll);
  return () => {
    for (const observer of [texts, looks, size]) observer.disconnect();
    document.fonts.removeEventListener('loadingdone', fitAll);
  };
}
