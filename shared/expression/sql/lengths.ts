import { DAY, HOUR, MINUTE, SECOND } from '../../base/duration';

// Lengths of time, as a script writes them.

const UNITS = [
  [DAY, 'DAY', 'd'],
  [HOUR, 'HOUR', 'h'],
  [MINUTE, 'MINUTE', 'min'],
  [SECOND, 'SECOND', 's'],
] as const;

/** In the largest unit that is exact. Flink takes two digits, or three if it is told, and beyond that a clock. */
export function intervalText(length: number): string {
  const [size, unit] = UNITS.find(([each]) => length % each === 0 && length !== 0) ?? UNITS[3];
  const sized = (name: string, amount: number): string => (Math.abs(amount) < 100 ? name : `${name}(3)`);
  if (Math.abs(length / size) < 1000) return `INTERVAL '${length / size}' ${sized(unit, length / size)}`;
  const days = Math.floor(Math.abs(length) / DAY);
  const clock = new Date(Math.abs(length) % DAY).toISOString().slice(11, length % SECOND === 0 ? 19 : 23);
  return `INTERVAL '${length < 0 ? '-' : ''}${days} ${clock}' ${sized('DAY', days)} TO SECOND`;
}

/** As a setting takes it. */
export function durationText(length: number): string {
  const unit = UNITS.find(([each]) => length % each === 0 && length !== 0);
  return unit ? `${length / unit[0]} ${unit[2]}` : `${length} ms`;
}
