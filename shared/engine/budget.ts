import { BadInput } from '../base/problem';
import { formatNumber } from '../base/words';
import type { Recorder } from '../trace/recorder/recorder';

export const BUDGET = {
  traceBytes: 4 * 2 ** 30,
  /** Windows and kept records live on the JavaScript heap, which is far smaller than the trace may be. */
  held: 4_000_000,
  /** Pairs, panes and other records that nodes make. */
  records: 60_000_000,
  checkpoints: 2_000_000,
  /** Restarts in a row that get the job no further, when it cannot be shown that they would never end. */
  restarts: 50,
  /** Runs of a batch job over all history cost rows × runs, so both are bounded. */
  batchRuns: 200_000,
  rereadRows: 20_000_000,
};

/** Refuses a run, at the node that has done the most, before memory runs out. */
export function checkBudget(recorder: Recorder): void {
  const { nodes } = recorder.graph;
  const held = recorder.nodes.map(({ entries }) => entries.length - entries.closings.length);
  const work = recorder.nodes.map(({ writes, sent }) => writes.length + sent.length);
  const refuse = (amounts: number[], message: string): never => {
    throw new BadInput({ node: nodes[amounts.indexOf(Math.max(...amounts))]!.id, message });
  };
  if (held.reduce((sum, each) => sum + each) > BUDGET.held) {
    refuse(
      held,
      `This node holds ${formatNumber(Math.max(...held))} windows or records at once, and a run may hold ${formatNumber(BUDGET.held)}. Let the watermark clear them sooner, or use fewer rows or keys.`,
    );
  }
  if (recorder.bytes > BUDGET.traceBytes || recorder.records.count > BUDGET.records) {
    refuse(
      work,
      `The trace has passed its budget of ${BUDGET.traceBytes / 2 ** 30} GB or ${formatNumber(BUDGET.records)} records, most of it at this node. Make it fan out less, or use fewer rows.`,
    );
  }
}
