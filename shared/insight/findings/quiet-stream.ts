import { formatDuration, roughDuration } from '../../base/duration';
import { capitalise, count, partOf } from '../../base/words';
import { clockOf } from '../../explanation/clock-words';
import type { Detector, Finding } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { isBounded } from '../../nodes/watermark/type';
import { canGoIdle, hasNoPartition, laneName, lanesInto, type Lane } from '../../query/lanes';
import { holdsWindows, isStateful, isWatermarkDriven, joinKindOf, type GraphNode } from '../../schema/graph';
import { isOuter } from '../../schema/joins';
import { FiredBy } from '../../trace/decisions';
import { NEVER } from '../../trace/frames';
import { endOfInput, lastInputFrame } from '../../trace/reader/end-of-input';
import type { Run } from '../../trace/reader/run';
import { frameReaching, holderOf } from '../../trace/reader/watermarks';
import { lagAt } from './lagging-watermark';

export const quietStream: Detector = (run) =>
  run.graph.nodes
    .filter((node) => isWatermarkDriven(node) && endOfInput(run, node).waiting.length > 0)
    .map((node) => {
      const fired = watermarkFired(run, node);
      const { length } = endOfInput(run, node).waiting;
      const open = `${count(length, 'window')} at ${node.name} ${length > 1 ? 'were' : 'was'} still open when the input ended`;
      const start = fired ? open : `${capitalise(clockOf(run).name)} fired nothing: ${open}`;
      return leftWaiting(run, node, { code: 'quiet-stream', severity: fired ? 'notice' : 'warning' }, start);
    });

/** The same for rows that a node keeps until the watermark reaches them. */
export const waitingRows: Detector = (run) =>
  run.graph.nodes
    .filter((node) => isStateful(node) && !holdsWindows(node))
    .filter((node) => endOfInput(run, node).waiting.length > 0)
    .map((node) => {
      const [{ length }, all] = [endOfInput(run, node).waiting, rowsThatWait(run, node)];
      const start = `${capitalise(partOf(length, all, 'row'))} at ${node.name} still waited when the input ended`;
      const severity = length > all / 2 ? 'warning' : 'notice';
      return leftWaiting(run, node, { code: 'waiting-rows', severity }, start);
    });

/** How many rows a node kept for the watermark, each counted once however often a crash had it kept again. */
function rowsThatWait(run: Run, node: GraphNode): number {
  const reader = run.of(node);
  const { due, closed, input } = reader.entries;
  // A row on an outer side waits only until it has a match.
  const waited = (entry: number): boolean =>
    !Number.isNaN(due.at(entry)) || isOuter(joinKindOf(node) ?? 'inner', input.at(entry));
  const stands = (entry: number): boolean =>
    reader.isFinal(entry) && reader.undoneAt(closed.at(entry)) === NEVER;
  return due.view().filter((_, entry) => waited(entry) && stands(entry)).length;
}

function watermarkFired(run: Run, node: GraphNode): boolean {
  const { cause, frame } = run.of(node).firings;
  return cause
    .view()
    .subarray(0, frame.countUpTo(endOfInput(run, node).frame))
    .some((by) => by === FiredBy.Watermark || by === FiredBy.LateRecord);
}

/** Why there is no watermark, if every lane had a row and only a tick was missing. No lane holds it back then. */
function missedTick(run: Run, lanes: readonly Lane[], frame: number): string | undefined {
  const unmoved = lanes.filter(({ node }) => run.of(node).watermark.at(frame).value === -Infinity);
  const heard = unmoved.filter(({ log }) => !log.at(frame).idle);
  const ticksOf = ({ node }: Lane): number => (isBounded(node) ? node.settings.emitEvery : 0);
  if (
    heard.length === 0 ||
    heard.some((lane) => ticksOf(lane) === 0 || lane.log.at(frame).value === -Infinity)
  )
    return undefined;
  const { started } = run.attemptAt(frame);
  const last = heard
    .map((lane) => ({ lane, since: frameReaching(run, lane.log, -Number.MAX_VALUE, started) }))
    .reduce((a, b) => (b.since > a.since ? b : a));
  const [every, span] = [ticksOf(last.lane), run.arrivals[1] - run.arrivals[0]];
  const rows =
    span < every
      ? `all rows came ${span === 0 ? 'at once' : `within ${formatDuration(span)}`}`
      : `${laneName(run, last.lane)} gave it no row to go by until ${namingOf(run).at(last.since)}`;
  return `${rows}, and the input ended before its next tick, which comes every ${formatDuration(every)}`;
}

function leftWaiting(
  run: Run,
  node: GraphNode,
  kind: Pick<Finding, 'code' | 'severity'>,
  start: string,
): Finding {
  const { waiting, frame: ended } = endOfInput(run, node);
  const first = run.of(node).entry(waiting[0]!);
  // On Kafka Streams, another task's clock may be further behind.
  const { value: watermark, since } = run.of(node).watermarkOf(first.subtask).at(ended);
  const frame = lastInputFrame(run);
  const several = waiting.length > 1;
  const lanes = run.graph.run.engine === 'flink' ? lanesInto(run, node) : [];
  const hopeless = lanes.some(
    (lane) => lane.node.inputs.length === 0 || (hasNoPartition(run, lane) && !canGoIdle(lane)),
  );
  const lags = lanes.length > 0 && lagAt(run, node) !== undefined;
  const { started } = run.attemptAt(ended);
  const fate =
    run.graph.run.end === 'drain'
      ? `only the drain released ${several ? 'them' : 'it'}`
      : `${several ? 'they wait' : 'it waits'} ${hopeless ? 'for ever' : lags ? 'until that catches up' : 'until more rows come'}`;
  const tick = watermark === -Infinity ? missedTick(run, lanes, frame) : undefined;
  const holder = lanes.length > 1 && !tick ? `, held by ${laneName(run, holderOf(run, node, frame))},` : '';
  const stood =
    watermark === -Infinity
      ? started > 0
        ? `has not moved since the restart at ${namingOf(run).at(started)}`
        : 'never moved'
      : watermark >= first.due! && since > first.opened
        ? `is at ${namingOf(run).time(watermark)}, past ${several ? 'the first' : 'it'}, but no record has made the node look again`
        : watermark >= first.due!
          ? `has stood at ${namingOf(run).time(watermark)} since ${several ? 'the first' : 'it'} came, and a row leaves only when that moves`
          : `stopped at ${namingOf(run).time(watermark)}, ${roughDuration(first.due! - watermark)} short${several ? ' of the first' : ''}`;
  return {
    ...kind,
    node: node.id,
    message: `${start}, because ${clockOf(run).name}${holder} ${stood}${tick ? `: ${tick}` : ''}; ${fate}.`,
    frame,
    mark: { kind: 'entry', node: node.id, entry: first.id },
    amount: waiting.length,
  };
}
