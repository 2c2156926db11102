import { runsInBatches, type RunSettings } from '../schema/run-settings';

export interface Outage {
  from: number;
  to: number;
  /** Of the restart, if it changes. */
  parallelism?: number;
  /** Whether a batch still does the work of the instant `from`, all but its commit. */
  beforeCommit: boolean;
}

/** The faults in order. A crash while the job is down only makes that outage longer. */
export function outagesOf({ faults, engine }: RunSettings): Outage[] {
  const crashes = faults
    .map((fault) => ({ ...fault, beforeCommit: fault.beforeCommit && runsInBatches(engine) }))
    .toSorted((a, b) => a.at - b.at || Number(a.beforeCommit) - Number(b.beforeCommit));
  const outages: Outage[] = [];
  for (const { at, downFor, parallelism, beforeCommit } of crashes) {
    const last = outages.at(-1);
    if (!last || at > last.to || (beforeCommit && at === last.to))
      outages.push({ from: at, to: at + downFor, parallelism, beforeCommit });
    else [last.to, last.parallelism] = [Math.max(last.to, at + downFor), parallelism ?? last.parallelism];
  }
  return outages;
}
