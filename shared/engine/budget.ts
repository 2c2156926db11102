import { memo } from '../base/memo';
import { BadInput } from '../base/problem';
import { formatNumber } from '../base/words';
import { holdsWindows, type GraphNode } from '../schema/graph';
import type { Recorder } from '../trace/recorder/recorder';
import { memory, Shortage } from './memory';
import { counting, rehearse } from './rehearsal';

export const BUDGET = {
  traceBytes: 4 * 2 ** 30,
  /** Windows and kept records live on the JavaScript heap, which is far smaller than the trace may be. */
  held: 4_000_000,
  /** Pairs, panes and other records that nodes make. */
  records: 60_000_000,
  /** A node that has sent this share of them, and several for each that it got, is rehearsed. */
  rehearsedShare: 1 / 60,
  checkpoints: 2_000_000,
  /** A savepoint copies each row of each open window on its own. */
  savedWrites: 100_000_000,
  /** Restarts in a row that get the job no further, when it cannot be shown that they would never end. */
  restarts: 50,
  /** Runs of a batch job over all history cost rows × runs, so both are bounded. */
  batchRuns: 200_000,
  rereadRows: 20_000_000,
  /** Past this many, a run takes up where the one before had read to, if the job allows. */
  replayedRereads: 2_000_000,
  /** The windows and groups that all such runs fire. */
  batchResults: 30_000_000,
  /** How many records may be sent between two checks. */
  workPerCheck: 2 ** 18,
};

/** One record can make millions, with no pause in which to check the budget. So work is counted as it is done. */
export class Meter {
  private left = BUDGET.workPerCheck;

  constructor(private readonly recorder: Recorder) {}

  spend(work: number): void {
    if ((this.left -= work) > 0) return;
    this.left = BUDGET.workPerCheck;
    checkBudget(this.recorder);
  }
}

export const meterOf = memo((recorder: Recorder) => new Meter(recorder));

function tooManyRecords({ id, type }: GraphNode): BadInput {
  const cure =
    type.inputs === 'sides'
      ? 'Join by a key that fewer rows share, or over a shorter time, or use fewer rows.'
      : 'Make it fan out less, or use fewer rows.';
  const message = `This node takes the run past its budget of ${formatNumber(BUDGET.records)} records. ${cure}`;
  return new BadInput({ node: id, message });
}

const SEVERAL = 4;

/** Counts all that a node which fans out is going to make. Windows see to that themselves. */
function foresee(recorder: Recorder, node: GraphNode): void {
  const { sent, received } = recorder.nodes[node.index]!;
  const fansOut = sent.length > Math.max(BUDGET.records * BUDGET.rehearsedShare, SEVERAL * received.length);
  if (!fansOut || holdsWindows(node)) return;
  let made = 0;
  const count = (): void => {
    if (++made > BUDGET.records) throw tooManyRecords(node);
  };
  rehearse(recorder, node, counting(count));
}

/** Refuses a run, at the node that has done the most, before memory runs out. */
export function checkBudget(recorder: Recorder): void {
  const { graph, records } = recorder;
  const held = recorder.nodes.map(({ entries }) => entries.length - entries.closings.length);
  const sent = recorder.nodes.map((log) => log.sent.length);
  const topOf = (amounts: number[]): GraphNode => graph.nodes[amounts.indexOf(Math.max(...amounts))]!;
  if (held.reduce((sum, each) => sum + each) > BUDGET.held) {
    throw new BadInput({
      node: topOf(held).id,
      message: `This node holds ${formatNumber(Math.max(...held))} windows or records at once, and a run may hold ${formatNumber(BUDGET.held)}. Let the watermark clear them sooner, or use fewer rows or keys.`,
    });
  }
  if (records.count - records.sourceRows > BUDGET.records) throw tooManyRecords(topOf(sent));
  if (recorder.bytes > BUDGET.traceBytes) {
    throw new BadInput({
      node: topOf(recorder.nodes.map((log) => log.entries.length + log.sent.length)).id,
      message: `The trace has passed its budget of ${BUDGET.traceBytes / 2 ** 30} GB, most of it at this node. Make it fan out less, or use fewer rows.`,
    });
  }
  const shortage = memory.shortage();
  if (shortage) throw new Shortage(shortage);
  for (const node of graph.nodes) foresee(recorder, node);
}
