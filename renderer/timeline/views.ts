import type { FunctionComponent } from 'react';
import type { TimeStyle } from '../../shared/base/time-text';
import type { Picture } from '../../shared/query/timeline/picture';
import {
  showsDelay,
  type Delays,
  type Spot,
  type TwoClocks,
  type View,
  type Viewport,
} from '../../shared/query/timeline/viewport';
import type { AxesProps } from './Axis';
import type { LayerProps } from './Density';
import * as delayAxes from './delay/Axes';
import * as delayGestures from './delay/gestures';
import { Ground as DelayGround } from './delay/Ground';
import { layOut as layOutDelay } from './delay/layout';
import type { Point } from './geometry';
import type { Layout } from './layout';
import type { Scales } from './scales';
import * as twoClocksAxes from './two-clocks/Axes';
import * as twoClocksGestures from './two-clocks/gestures';
import { Ground as TwoClocksGround } from './two-clocks/Ground';
import { layOut as layOutTwoClocks } from './two-clocks/layout';

/** What the views draw differently. They share the marks, callouts and lanes. */
interface Drawing<Of extends Viewport = Viewport> {
  name: string;
  /** For a screen reader. */
  description: string;
  /** Of the upright axis. */
  title: string;
  /** The height of the axis under the frame. */
  bottom: number;
  Axes: FunctionComponent<AxesProps<Of>>;
  Cursor: FunctionComponent<AxesProps<Of>>;
  Ground: FunctionComponent<LayerProps>;
  layOut: (picture: Picture, scales: Scales<Of>, style: TimeStyle) => Layout;
  /** The times at a point, each rounded to what a pixel can tell. */
  timesAt: (point: Point, scales: Scales<Of>) => Spot;
  /** Where a dragged dot goes. Along an axis on which it has not `moved`, it stays exactly as it was. */
  movedTo: (point: Point, dot: Spot, moved: boolean[], scales: Scales<Of>) => Partial<Spot>;
  /** Whether a point is on the axis of processing time. */
  isOnClock: (point: Point, scales: Scales<Of>) => boolean;
}

export const VIEWS: { 'two-clocks': Drawing<TwoClocks>; delay: Drawing<Delays> } = {
  'two-clocks': {
    name: 'Two clocks',
    description: 'event time across, processing time up',
    title: '↑ Processing time',
    bottom: 24,
    ...twoClocksAxes,
    ...twoClocksGestures,
    Ground: TwoClocksGround,
    layOut: layOutTwoClocks,
  },
  delay: {
    name: 'Delay',
    description: 'processing time across, delay up',
    title: '↑ Delay',
    bottom: 40,
    ...delayAxes,
    ...delayGestures,
    Ground: DelayGround,
    layOut: layOutDelay,
  },
};

export const viewOf = (viewport: Viewport): View => (showsDelay(viewport) ? 'delay' : 'two-clocks');

/** To be used only with that viewport's own scales. */
export const drawingOf = (viewport: Viewport): Drawing => VIEWS[viewOf(viewport)] as Drawing;
