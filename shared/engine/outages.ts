import type { RunSettings } from '../schema/run-settings';

export interface Outage {
  from: number;
  to: number;
  /** Of the restart, if it changes. */
  parallelism?: number;
}

/** The faults in order. A crash while the job is down only makes that outage longer. */
export function outagesOf({ faults }: RunSettings): Outage[] {
  const outages: Outage[] = [];
  for (const { at, downFor, parallelism } of faults.toSorted((a, b) => a.at - b.at)) {
    const last = outages.at(-1);
    if (!last || at > last.to) outages.push({ from: at, to: at + downFor, parallelism });
    else [last.to, last.parallelism] = [Math.max(last.to, at + downFor), parallelism ?? last.parallelism];
  }
  return outages;
}
