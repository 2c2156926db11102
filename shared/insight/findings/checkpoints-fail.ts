import type { Detector } from '../../explanation/finding';

export const checkpointsFail: Detector = () => [];
