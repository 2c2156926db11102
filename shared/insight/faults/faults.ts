import { formatDuration, parseDuration } from '../../base/duration';
import { valueAt, withRunSetting } from '../../schema/edits';
import type { Pipeline } from '../../schema/pipeline';
import { NEVER } from '../../trace/frames';
import type { Run } from '../../trace/reader/run';

/** An item of `run.faults`, as a file writes it. */
export interface Fault {
  kind: 'crash';
  at: string;
  downFor: string;
  parallelism?: number;
  beforeCommit?: true;
}

export function crashFault(at: number, downFor: number, parallelism?: number): Fault {
  const fault: Fault = { kind: 'crash', at: new Date(at).toISOString(), downFor: formatDuration(downFor) };
  return parallelism === undefined ? fault : { ...fault, parallelism };
}

export function faultsIn(pipeline: Pipeline): readonly unknown[] {
  const faults = valueAt(pipeline, ['run', 'faults']);
  return Array.isArray(faults) ? faults : [];
}

export function withFaults(pipeline: Pipeline, faults: readonly unknown[]): Pipeline {
  return withRunSetting(pipeline, ['faults'], faults.length > 0 ? faults : undefined);
}

export function withCrash(pipeline: Pipeline, fault: Fault): Pipeline {
  return withFaults(pipeline, [...faultsIn(pipeline), fault]);
}

export function withoutCrash(pipeline: Pipeline, index: number): Pipeline {
  return withFaults(pipeline, faultsIn(pipeline).toSpliced(index, 1));
}

/** The downtime of a pipeline's first crash, if it states one. */
export function ownDowntime(pipeline: Pipeline): number | undefined {
  return parseDuration(valueAt(pipeline, ['run', 'faults', 0, 'downFor']));
}

export interface CrashPlace {
  at: number;
  downFor: number;
  parallelism?: number;
  /** That of its outage's crash. Absent if the engine set it aside. */
  frame?: number;
}

/** The run's faults, in the order of the file. */
export function crashesOf({ graph, attempts, frames }: Run): CrashPlace[] {
  return graph.run.faults.map(({ at, downFor, parallelism }) => ({
    at,
    downFor,
    parallelism,
    frame: attempts.findLast(
      ({ crashed, failedCheckpoint }) =>
        crashed !== NEVER && failedCheckpoint === undefined && frames.at.at(crashed) <= at,
    )?.crashed,
  }));
}
