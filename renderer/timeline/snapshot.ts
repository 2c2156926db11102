import fontUrl from '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?url';

const PAINTED = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-width',
  'stroke-opacity',
  'stroke-dasharray',
  'stroke-linecap',
  'stroke-linejoin',
  'opacity',
  'paint-order',
  'font-size',
  'font-weight',
  'text-anchor',
];

function base64(bytes: ArrayBuffer): string {
  return btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(''));
}

/** A plot as a file that needs no style sheet. */
export async function svgOf(plot: SVGSVGElement): Promise<string> {
  const copy = plot.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll('*');
  for (const [index, element] of plot.querySelectorAll('*').entries()) {
    const style = getComputedStyle(element);
    for (const name of PAINTED) copies[index]!.setAttribute(name, style.getPropertyValue(name));
    copies[index]!.removeAttribute('class');
  }
  copy.querySelector('[data-control]')?.remove();
  copy.style.cssText = `background: ${getComputedStyle(document.body).backgroundColor}; font-family: Inter, system-ui, sans-serif`;
  const font = document.createElementNS(copy.namespaceURI, 'style');
  font.textContent = `@font-face { font-family: Inter; font-weight: 100 900; src: url(data:font/woff2;base64,${base64(await (await fetch(fontUrl)).arrayBuffer())}) }`;
  copy.prepend(font);
  // A user's key may hold characters that XML forbids.
  return new XMLSerializer().serializeToString(copy).replace(/(?![\t\n\r])\p{Cc}|\p{Cs}/gu, '\uFFFD');
}

/** At twice the size on screen. */
export async function pngOf(plot: SVGSVGElement): Promise<Uint8Array> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(await svgOf(plot))}`;
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}
