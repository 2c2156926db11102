import type { Detector } from '../../explanation/finding';

export const backpressure: Detector = () => [];
