import type { Parts } from '../../shared/base/threads';
import type { Work } from '../../shared/base/work';
import { CRASHES } from '../../shared/insight/faults/crash-test';
import { FIXES } from '../../shared/insight/fixes';
import type { Reruns } from '../../shared/insight/reruns';
import { SWEEP } from '../../shared/insight/what-if/sweep';
import { EventFiles, type WithRows } from './event-files';

const RERUNS: readonly Reruns<never, unknown>[] = [FIXES, SWEEP, CRASHES];

/** A helper thread's list of the reruns that `rerun` has spread. */
export function partsOf(task: WithRows<{ kind: string; params: never }>): Work<Parts<unknown>> {
  const { kind, params } = task.params;
  return RERUNS.find((each) => each.kind === kind)!.parts(EventFiles.borrowing(task), params);
}
