import { BadInput } from '../base/problem';
import { formatNumber } from '../base/words';
import type { Run } from '../trace/run';

export const MAX_TRACE_BYTES = 4 * 2 ** 30;
/** Windows and kept records live on the JavaScript heap, which is far smaller than the trace may be. */
export const MAX_HELD = 4_000_000;
/** Placings of a row in a window, at one node. */
export const MAX_WRITES = 100_000_000;
/** Pairs, panes and other records that nodes make. */
export const MAX_RECORDS = 60_000_000;

/** Refuses a run, at the node that has done the most, before memory runs out. */
export function checkBudget(run: Run): void {
  const { nodes } = run.graph;
  const held = run.logs.map(({ entries }) => entries.length - entries.closings.length);
  const work = run.logs.map(({ writes, sent }) => writes.frame.length + sent.frame.length);
  const refuse = (amounts: number[], message: string): never => {
    throw new BadInput({ node: nodes[amounts.indexOf(Math.max(...amounts))]!.id, message });
  };
  if (held.reduce((sum, each) => sum + each) > MAX_HELD) {
    refuse(
      held,
      `This node holds ${formatNumber(Math.max(...held))} windows or records at once, and a run may hold ${formatNumber(MAX_HELD)}. Let the watermark clear them sooner, or use fewer rows or keys.`,
    );
  }
  if (run.bytes > MAX_TRACE_BYTES || run.records.count > MAX_RECORDS) {
    refuse(
      work,
      `The trace has passed its budget of ${MAX_TRACE_BYTES / 2 ** 30} GB or ${formatNumber(MAX_RECORDS)} records, most of it at this node. Make it fan out less, or use fewer rows.`,
    );
  }
}
