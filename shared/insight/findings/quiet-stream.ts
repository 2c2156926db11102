import { roughDuration } from '../../base/duration';
import { capitalise, count } from '../../base/words';
import type { Detector, Finding } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { dueAt, endingOf, isWatermarkDriven, lastInputFrame, windowNodes } from '../../query/end-of-input';
import { laneName, lanesInto } from '../../query/lanes';
import { clockName } from '../../query/lateness';
import type { GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/run';
import { holderOf } from '../../trace/watermarks';

export const quietStream: Detector = (run) => {
  const { engine, emit } = run.graph.run;
  // A batch waits for no watermark, and neither does an engine that emits every update.
  if (engine === 'batch' || (engine !== 'flink' && emit === 'updates')) return [];
  return windowNodes(run)
    .filter((node) => isWatermarkDriven(node) && endingOf(run, node).waiting.length > 0)
    .map((node) => {
      const fired = watermarkFired(run, node);
      const { length } = endingOf(run, node).waiting;
      const open = `${count(length, 'window')} at ${node.name} ${length > 1 ? 'were' : 'was'} still open when the input ended`;
      const start = fired ? open : `${capitalise(clockName(run))} fired nothing: ${open}`;
      return leftWaiting(run, node, { code: 'quiet-stream', severity: fired ? 'notice' : 'warning' }, start);
    });
};

/** The same for rows that a trailing or an enrich node keeps until the watermark reaches them. */
export const waitingRows: Detector = (run) =>
  run.graph.nodes
    .filter(({ type }) => run.graph.run.engine === 'flink' && ['trailing', 'enrich'].includes(type.name))
    .filter((node) => endingOf(run, node).waiting.length > 0)
    .map((node) => {
      const rows = count(endingOf(run, node).waiting.length, 'row');
      const start = `${rows} at ${node.name} still waited for the watermark when the input ended`;
      return leftWaiting(run, node, { code: 'waiting-rows', severity: 'notice' }, start);
    });

function watermarkFired(run: Run, node: GraphNode): boolean {
  const { panes } = run.logs[node.index]!;
  return panes.record
    .view()
    .subarray(0, panes.frame.countUpTo(endingOf(run, node).frame))
    .some((pane) => run.records.pane(pane)!.timing !== 'early');
}

function leftWaiting(
  run: Run,
  node: GraphNode,
  kind: Pick<Finding, 'code' | 'severity'>,
  start: string,
): Finding {
  const { watermark, waiting } = endingOf(run, node);
  const frame = lastInputFrame(run);
  const several = waiting.length > 1;
  const fate =
    run.graph.run.end === 'drain'
      ? `only the drain released ${several ? 'them' : 'it'}`
      : `${several ? 'they wait' : 'it waits'} until more rows come`;
  const holder =
    run.graph.run.engine === 'flink' && lanesInto(run, node).length > 1
      ? `, held by ${laneName(run, holderOf(run, node, frame))},`
      : '';
  const stood =
    watermark === -Infinity
      ? 'never moved'
      : `stopped at ${namingOf(run).time(watermark)}, ${roughDuration(dueAt(run, node, waiting[0]!) - watermark)} short${several ? ' of the first' : ''}`;
  return {
    ...kind,
    node: node.id,
    message: `${start}, because ${clockName(run)}${holder} ${stood}; ${fate}.`,
    frame,
    mark: { kind: 'entry', node: node.id, entry: waiting[0]! },
    amount: waiting.length,
  };
}
