import { roughDuration } from '../../base/duration';
import { formatNumber } from '../../base/words';

export function formatShare(share: number): string {
  return share > 0 && share < 0.005 ? 'under 1%' : `${Math.round(100 * share)}%`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${formatNumber(Number((bytes / 1000 ** power).toPrecision(3)))} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

export const UNITS = { count: formatNumber, duration: roughDuration, bytes: formatBytes, share: formatShare };
export type Unit = keyof typeof UNITS;
