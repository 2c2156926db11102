import type { Detector } from '../../explanation/finding';

export const idleSubtask: Detector = () => [];
