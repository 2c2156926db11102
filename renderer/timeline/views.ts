import type { ComponentType } from 'react';
import type { TimeStyle } from '../../shared/base/time-text';
import type { Picture } from '../../shared/query/timeline/picture';
import { showsDelay, type View, type Viewport } from '../../shared/query/timeline/viewport';
import type { AxesProps } from './Axis';
import type { LayerProps } from './Crowd';
import * as delayAxes from './delay/Axes';
import { Ground as DelayGround } from './delay/Ground';
import { layOut as layOutDelay } from './delay/layout';
import type { Layout } from './layout';
import type { Scales } from './scales';
import * as twoClocksAxes from './two-clocks/Axes';
import { Ground as TwoClocksGround } from './two-clocks/Ground';
import { layOut as layOutTwoClocks } from './two-clocks/layout';

/** What the views draw differently. They share the marks, callouts, lanes and gestures. */
interface Drawing {
  name: string;
  /** For a screen reader. */
  description: string;
  /** Of the upright axis. */
  title: string;
  /** The height of the axis under the frame. */
  bottom: number;
  Axes: ComponentType<AxesProps>;
  Cursor: ComponentType<AxesProps>;
  Ground: ComponentType<LayerProps>;
  layOut: (picture: Picture, scales: Scales, style: TimeStyle) => Layout;
}

export const VIEWS: Record<View, Drawing> = {
  'two-clocks': {
    name: 'Two clocks',
    description: 'event time across, processing time up',
    title: '↑ Processing time',
    bottom: 24,
    ...twoClocksAxes,
    Ground: TwoClocksGround,
    layOut: layOutTwoClocks,
  },
  delay: {
    name: 'Delay',
    description: 'processing time across, delay up',
    title: '↑ Delay',
    bottom: 40,
    ...delayAxes,
    Ground: DelayGround,
    layOut: layOutDelay,
  },
};

export const viewOf = (viewport: Viewport): View => (showsDelay(viewport) ? 'delay' : 'two-clocks');
