import { SECOND } from '../base/duration';
import type { Work } from '../base/work';
import type { Loader } from '../input/loader';
import { crashTest } from '../insight/faults/crash-test';
import { harmsTo } from '../insight/faults/crash-test-words';
import type { GraphNode } from '../schema/graph';
import type { Run } from '../trace/reader/run';
import type { Failure } from './judgement';

/** What a crash can do to the readers of these sinks. */
export function* crashHarm(
  { pipeline }: Run,
  sinks: readonly GraphNode[],
  loader: Loader,
): Work<Failure | undefined> {
  const tested = yield* crashTest(loader, { pipeline, crashes: 200, downFor: SECOND });
  for (const { id, name } of sinks) {
    const [harm] = harmsTo(tested.sinks[id]!, tested.tried);
    if (harm)
      return {
        message: `At ${name}: ${harm.message}`,
        frame: harm.frame,
        crash: { sink: id, fault: harm.fault },
      };
  }
  // A simulated checkpoint can share its instant with each write, which leaves the test no gap to crash in.
  const exposed = sinks.find(({ id }) => !tested.sinks[id]!.hidesRepeats);
  return (
    exposed && {
      message: `No simulated crash fell between a write and its checkpoint. A real one can, and ${exposed.name} would show the write again.`,
      frame: 0,
    }
  );
}
