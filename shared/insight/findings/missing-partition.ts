import type { Detector } from '../../explanation/finding';

export const missingPartition: Detector = () => [];
