import { lengthOfRange, showsDelay, type DelayAxis, type Lens, type Range, type Spot } from './viewport';

/** In pixels: the Delay view keeps room for barriers above its greatest delay, and for panes below its least. */
const [HEADROOM, FOOTROOM] = [28, 30];

/** Between times and the pixels of a lens, whose top left is 0, 0. */
export interface Projection {
  x: (time: number, at: number) => number;
  y: (time: number, at: number) => number;
  spotAt: (x: number, y: number) => Spot;
}

/** A delay's height on its axis, in no unit. */
function heightOf(delay: number, { origin, knees }: DelayAxis): number {
  return Math.asinh((delay - origin) / knees[delay < origin ? 0 : 1]);
}

function delayOfHeight(height: number, { origin, knees }: DelayAxis): number {
  return origin + Math.sinh(height) * knees[height < 0 ? 0 : 1];
}

/** A scale and its inverse. It is called for every row drawn, where d3's checks and interpolator would show. */
function linear(domain: Range, pixels: Range): [(value: number) => number, (pixel: number) => number] {
  const [[from], [start], slope] = [domain, pixels, lengthOfRange(pixels) / lengthOfRange(domain)];
  return [(value) => start + (value - from) * slope, (pixel) => from + (pixel - start) / slope];
}

export function projectionOf(lens: Lens): Projection {
  const { width, height, processing } = lens;
  if (!showsDelay(lens)) {
    const [[x, timeAt], [y, clockAt]] = [linear(lens.event, [0, width]), linear(processing, [height, 0])];
    return { x, y: (_, at) => y(at), spotAt: (left, top) => ({ time: timeAt(left), at: clockAt(top) }) };
  }
  const { delay: axis } = lens;
  const [x, clockAt] = linear(processing, [0, width]);
  const [y, heightAt] = linear(
    [heightOf(axis.range[0], axis), heightOf(axis.range[1], axis)],
    [height - FOOTROOM, Math.min(HEADROOM, height / 9)],
  );
  return {
    x: (_, at) => x(at),
    y: (time, at) => y(heightOf(at - time, axis)),
    spotAt: (left, top) => ({ time: clockAt(left) - delayOfHeight(heightAt(top), axis), at: clockAt(left) }),
  };
}
