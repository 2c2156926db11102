import type { Detector } from '../../explanation/finding';

export const pastStall: Detector = () => [];
