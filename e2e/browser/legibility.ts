import type { Locator, Page } from '@playwright/test';

export interface LegibilityOptions {
  /** The part of the page to read; all of it by default. */
  root?: Locator;
  /** The user's own long texts. Only these may be shortened, and only with the whole in a title. */
  own?: readonly string[];
}

/** What cannot be read on the page as it is now: a line for each fault, with its text and its place. */
export function legibilityFaults(page: Page, { root, ...options }: LegibilityOptions = {}) {
  return (root ?? page.locator('body')).evaluate(findFaults, options);
}

/** It runs in the page, so it holds all that it needs. */
async function findFaults(root: Element, { own = [] }: LegibilityOptions): Promise<string[]> {
  await document.fonts.ready;

  /** A pan brings back what these hide, as a scroll would. */
  const PANNED = '.react-flow';
  /** The share of a line's box, above and below, that its letters leave empty. */
  const LEADING = 0.18;
  /** Labels of a plot that are closer than this read as one. */
  const LABEL_GAP = 2;
  /** A mark that is fainter than this is a wash, and text shows through it. */
  const WASH = 0.35;

  const faults = new Set<string>();
  const styles = new Map();
  const styleOf = (element) =>
    styles.get(element) ?? styles.set(element, getComputedStyle(element)).get(element);
  const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);
  const isShown = (element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    !element.closest('defs, clipPath, mask, marker, pattern, symbol');
  const alphaOf = (colour) =>
    colour === 'none' ? 0 : Number(/(?:rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);

  const inset = ({ left, top, right, bottom }, x, y) => ({
    left: left + x,
    top: top + y,
    right: right - x,
    bottom: bottom - y,
  });
  const shared = (a, b) => ({
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const hasArea = (box) => box.right - box.left > 0.5 && box.bottom - box.top > 0.5;
  const middleOf = (box) => [(box.left + box.right) / 2, (box.top + box.bottom) / 2];

  const nameOf = (element) => element.localName + [...element.classList].map((name) => `.${name}`).join('');
  function report({ element, text }, box, fault) {
    const classed = lineage(element).filter((each) => each.classList.length > 0);
    const region = element.parentElement.closest('[aria-label]')?.getAttribute('aria-label');
    const place = [region, classed.slice(0, 2).toReversed().map(nameOf).join(' ')].filter(Boolean);
    const at = `${Math.round(box.left)},${Math.round(box.top)}`;
    faults.add(`"${text.trim()}" ${fault}, at ${[at, ...place].join(' in ')}`);
  }

  /** The bounds of an SVG element's clip path, on the screen. */
  function clipPathOf(element) {
    const id = /#([^")]+)/.exec(styleOf(element).clipPath)?.[1];
    const shape = id && document.getElementById(id)?.firstElementChild;
    if (!shape) return undefined;
    const { x, y, width, height } = shape.getBBox();
    const [from, to] = [new DOMPoint(x, y), new DOMPoint(x + width, y + height)].map((point) =>
      point.matrixTransform(element.getScreenCTM()),
    );
    return { left: from.x, top: from.y, right: to.x, bottom: to.y };
  }

  /** What clips an element's content, from the inside out, and along which axes that can be scrolled. */
  function clipsOf(element) {
    const clips = [];
    let position = 'static';
    for (const each of lineage(element)) {
      const style = styleOf(each);
      const holdsFixed = style.transform !== 'none' || style.translate !== 'none';
      const holdsAbsolute = holdsFixed || style.position !== 'static';
      if ((position === 'fixed' && !holdsFixed) || (position === 'absolute' && !holdsAbsolute)) continue;
      position = style.position;
      if (each instanceof SVGElement) {
        const box = clipPathOf(each);
        if (box) clips.push({ box, by: 'a clip path', drawn: true });
        if (each instanceof SVGSVGElement && style.overflow !== 'visible')
          clips.push({ box: each.getBoundingClientRect(), by: 'the edge of its SVG', drawn: true });
      } else if (style.overflow !== 'visible' && !['inline', 'contents'].includes(style.display)) {
        // The body's overflow is the window's.
        if (each === document.body || each === document.documentElement) continue;
        const [x, y] = [style.overflowX, style.overflowY].map(
          (overflow) => ['auto', 'scroll'].includes(overflow) || each.matches(PANNED),
        );
        const ellipsis = style.textOverflow === 'ellipsis' || style.webkitLineClamp !== 'none';
        const by = ellipsis ? 'an ellipsis' : `the overflow of ${nameOf(each)}`;
        clips.push({ box: each.getBoundingClientRect(), by, ellipsis, scrolls: { x, y } });
      }
    }
    const box = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    return [...clips, { box, by: 'the edge of the window' }];
  }

  /** The boxes of a text's letters: one for each line, or for each letter if the text is turned. */
  function inkOf(node, from = 0, to = node.length) {
    const range = new Range();
    const boxes = (start, end) => {
      range.setStart(node, start);
      range.setEnd(node, end);
      return [...range.getClientRects()];
    };
    if (Math.abs(node.parentElement.getScreenCTM?.()?.b ?? 0) > 0.01)
      return Array.from({ length: to - from }, (_, index) => boxes(from + index, from + index + 1))
        .flat()
        .map((box) => inset(box, box.width * LEADING, box.height * LEADING));
    return boxes(from, to).map((box) => inset(box, 0, box.height * LEADING));
  }

  /** The part of a box that the clips leave, and the first of them that takes some away for good. */
  function clipped(box, clips) {
    let cut;
    for (const clip of clips) {
      const rest = shared(box, clip.box);
      // An ellipsis takes whole letters for the least excess.
      const slack = clip.ellipsis ? 0.05 : 1;
      const lostX = rest.left - box.left > slack || box.right - rest.right > slack;
      const lostY = rest.top - box.top > 1 || box.bottom - rest.bottom > 1;
      // A label that is wholly outside a plot is out of view, not cut.
      if (clip.drawn && !hasArea(rest)) return { cut };
      if ((lostX && !clip.scrolls?.x) || (lostY && !clip.scrolls?.y)) cut ??= clip;
      if (!hasArea(rest)) return { cut };
      box = rest;
    }
    return { box, cut };
  }

  const titlesOf = (element) =>
    lineage(element).flatMap(
      (each) => each.getAttribute('title') ?? each.querySelector(':scope > title')?.textContent ?? [],
    );
  const titledOwn = (element) => own.filter((text) => titlesOf(element).some((each) => each.includes(text)));

  /** Whether all that the clips take from a text is the end of a user's own, which a title has whole. */
  function losesOnlyOwn({ node, element, text }, clips) {
    return titledOwn(element).some((whole) => {
      const start = text.indexOf(whole);
      if (start < 0) return false;
      const rest = [...inkOf(node, 0, start + 1), ...inkOf(node, start + whole.length)];
      return rest.filter(hasArea).every((box) => !clipped(box, clips).cut);
    });
  }

  /** An ellipsis in the text itself. In a button's "Open…" or in "Running…" it stands for nothing. */
  function isShortened({ element, text }) {
    const kept = /^(.*?)\s*…/s.exec(text.trim())?.[1];
    if (kept === undefined) return false;
    const goesOn = (whole) => whole.includes(kept) && !whole.includes(`${kept}…`);
    const endsWithin = (whole) => kept.split('').some((_, index) => whole.startsWith(kept.slice(index)));
    if (titledOwn(element).some(endsWithin)) return false;
    return element instanceof SVGElement || /\d$/.test(kept) || titlesOf(element).some(goesOn);
  }

  const hasNoise = (text) =>
    [...text.matchAll(/\d[\d,]*\.\d+/g)].some(([number]) => number.replace(/^[0.]+|\D/g, '').length >= 15);

  /** A dialog, a popover or a table's head lies over the rest by design. */
  const layerOf = (element) =>
    lineage(element).find((each) => ['fixed', 'sticky'].includes(styleOf(each).position));

  /** A hit test also finds an element by its `::before` or `::after`, which may only widen it for the pointer. */
  function isOpaqueAt(element, x, y) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const isInside = x >= left && x <= right && y >= top && y <= bottom;
    const painters = isInside
      ? [styleOf(element)]
      : ['::before', '::after'].map((part) => getComputedStyle(element, part));
    return painters.some(({ backgroundColor }) => alphaOf(backgroundColor) > 0.9);
  }

  /** The opaque HTML element that is painted over an element at a point. */
  function coverAt(element, [x, y]) {
    const stack = document.elementsFromPoint(x, y);
    const depth = stack.findIndex((each) => each.contains(element));
    return stack
      .slice(0, Math.max(depth, 0))
      .find((each) => !element.contains(each) && isOpaqueAt(each, x, y));
  }

  const marks = new Map();
  function marksOf(svg) {
    if (!marks.has(svg)) {
      const shapes = [...svg.querySelectorAll('path, circle, ellipse, rect, line, polyline, polygon')];
      marks.set(
        svg,
        shapes.map((shape) => ({ shape, bounds: inset(shape.getBoundingClientRect(), -2, -2) })),
      );
    }
    return marks.get(svg);
  }

  /** Whether a shape puts paint on more than a speck of a box. */
  function paints(shape, box) {
    const style = styleOf(shape);
    const opacity = lineage(shape).reduce((product, each) => product * styleOf(each).opacity, 1);
    const fills = opacity * style.fillOpacity * alphaOf(style.fill) > WASH;
    const strokes = opacity * style.strokeOpacity * alphaOf(style.stroke) > WASH;
    const area = isShown(shape) && (fills || strokes) && clipped(box, clipsOf(shape)).box;
    if (!area) return false;
    const toShape = shape.getScreenCTM().inverse();
    let hits = 0;
    for (let x = area.left + 0.5; x < area.right; x++)
      for (let y = area.top + 0.5; y < area.bottom; y++) {
        const point = new DOMPoint(x, y).matrixTransform(toShape);
        if ((fills && shape.isPointInFill(point)) || (strokes && shape.isPointInStroke(point))) hits++;
        if (hits > 3) return true;
      }
    return false;
  }

  function markOver(element, box) {
    return marksOf(element.ownerSVGElement).find(
      ({ shape, bounds }) =>
        hasArea(shared(bounds, box)) &&
        element.compareDocumentPosition(shape) & Node.DOCUMENT_POSITION_FOLLOWING &&
        paints(shape, shared(bounds, box)),
    )?.shape;
  }

  /** Reports what is wrong with one text by itself, and gives the boxes in which it can be seen. */
  function read(node) {
    const element = node.parentElement;
    const item = { node, element, text: node.data };
    const clips = clipsOf(element);
    // A text for screen readers only, or in a collapsed panel.
    if (clips.some(({ box }) => box.right - box.left <= 1 || box.bottom - box.top <= 1)) return [];
    const start = item.text.length - item.text.trimStart().length;
    const ink = inkOf(node, start, item.text.trimEnd().length).filter(hasArea);
    const lines = ink.map((whole) => ({ whole, ...clipped(whole, clips) }));
    const seen = lines.flatMap(({ box }) => box ?? []);
    // A copy that is kept out of sight for measuring.
    if (ink.length === 0 || (seen.length === 0 && element.closest('[aria-hidden=true]'))) return [];

    const lost = lines.find(({ cut }) => cut);
    if (lost && !(lost.cut.ellipsis && losesOnlyOwn(item, clips)))
      report(item, lost.whole, `is cut by ${lost.cut.by}`);
    if (isShortened(item)) report(item, ink[0], 'is cut by an ellipsis');
    if (hasNoise(item.text)) report(item, ink[0], 'has float noise');
    for (const box of seen) {
      const [x, y] = middleOf(box);
      const cover = [box.left + 2, x, box.right - 2]
        .map((along) => coverAt(element, [along, y]))
        .find((each) => each && layerOf(each) === layerOf(element));
      const over = cover ?? (element instanceof SVGElement && markOver(element, box));
      if (over) report(item, box, `is covered by ${nameOf(over)}`);
    }
    return seen.map((box) => ({ ...item, box, label: element.closest('text') }));
  }

  function overlap(a, b) {
    if (a.node === b.node || (a.label && a.label === b.label)) return false;
    const gap = a.label && b.label ? LABEL_GAP : -0.5;
    const both = shared(inset(a.box, -gap, 0), b.box);
    if (!hasArea(both)) return false;
    return layerOf(a.element) === layerOf(b.element)
      ? true
      : !coverAt(a.element, middleOf(both)) && !coverAt(b.element, middleOf(both));
  }

  /** A menu's choice and a placeholder are no text nodes, and cannot be scrolled as a typed value can. */
  function readControl(element) {
    const isMenu = element instanceof HTMLSelectElement;
    const text = isMenu ? element.selectedOptions[0]?.text : element.value === '' && element.placeholder;
    if (!text || titledOwn(element).includes(text)) return;
    const { fontWeight, fontSize, fontFamily, paddingLeft, paddingRight } = styleOf(element);
    const pen = new OffscreenCanvas(1, 1).getContext('2d');
    pen.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    const arrow = isMenu ? 16 : 0;
    const room = element.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) - arrow;
    if (pen.measureText(text).width > room + 1)
      report({ element, text }, element.getBoundingClientRect(), 'is cut by its field');
  }

  // Hit tests skip what takes no pointer, such as a plot's labels and all that is behind a dialog.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('* { pointer-events: auto !important }');
  document.adoptedStyleSheets.push(sheet);
  try {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const seen = [];
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.textContent.trim() && isShown(node.parentElement)) seen.push(...read(node));
    }
    for (const [index, a] of seen.entries())
      for (const b of seen.slice(index + 1))
        if (overlap(a, b)) report(a, a.box, `overlaps "${b.text.trim()}"`);
    [...root.querySelectorAll('select, input')].filter(isShown).forEach(readControl);
  } finally {
    document.adoptedStyleSheets.pop();
  }
  return [...faults];
}
