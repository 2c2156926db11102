import { formatDuration } from '../../base/duration';
import { count } from '../../base/words';
import { failureAt } from '../../explanation/failure-words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { deliveriesOf } from '../../nodes/sink/deliveries';
import { sink, waitsForCommit, type SinkSettings } from '../../nodes/sink/type';
import { source } from '../../nodes/source/type';
import { replaysOf } from '../../query/repeats';
import { isA, upstreamOf, type GraphNode } from '../../schema/graph';
import type { Transaction } from '../../trace/job-events';
import type { Run } from '../../trace/reader/run';

interface Loss {
  message: string;
  frame: number;
}

const writesIn = (transactions: readonly Transaction[]): string =>
  count(
    transactions.reduce((sum, { writes }) => sum + writes.length, 0),
    'result',
  );

function timedOut(run: Run, node: GraphNode): Loss | undefined {
  const expired = run.of(node).transactions.filter(({ outcome }) => outcome === 'expired');
  if (!expired[0]) return undefined;
  const { openedAt, settled, writes } = expired[0];
  const naming = namingOf(run);
  const age = formatDuration(run.frames.at.at(settled) - openedAt);
  const timeout = formatDuration((node.settings as SinkSettings).transactionTimeout!);
  const { crashed } = run.attemptAt(run.of(node).received.frame.at(writes[0]!));
  const waited = crashed < settled ? `waited out ${failureAt(run, crashed)} and ` : '';
  return {
    message: `${node.name} lost ${writesIn(expired)} to its transaction timeout of ${timeout}: the transaction opened at ${naming.time(openedAt)} ${waited}was ${age} old at its commit.`,
    frame: settled,
  };
}

function neverCommitted(run: Run, node: GraphNode): Loss | undefined {
  const { transactions, received } = run.of(node);
  const pending = transactions.filter(({ outcome }) => outcome === 'pending');
  if (!pending[0]) return undefined;
  const frame = received.frame.at(pending[0].writes[0]!);
  const cause =
    run.graph.run.checkpointEvery === undefined ? 'checkpoints are off' : 'none completed after them';
  return {
    message: `${writesIn(pending)} written to ${node.name} from ${namingOf(run).at(frame)} on never became visible: a transactional sink commits only when a checkpoint completes, and ${cause}.`,
    frame,
  };
}

function neverRewritten(run: Run, node: GraphNode): Loss | undefined {
  const { abandoned } = replaysOf(run, node);
  const [first] = abandoned;
  if (first === undefined) return undefined;
  const naming = namingOf(run);
  const frame = deliveriesOf(run, node).ended[first]!;
  const record = naming.record(run.of(node).received.record.at(first));
  const stuck = upstreamOf(node).find((each) => isA(each, source) && !each.settings.replayable);
  const cause = stuck
    ? `${stuck.name} cannot rewind`
    : run.loop
      ? 'the run ended in a restart loop'
      : `the replay${run.graph.run.engine === 'flink' ? ', with its watermarks back at −∞,' : ''} went another way`;
  return {
    message: `${node.name} lost ${count(abandoned.size, 'result')}: ${failureAt(run, frame)} aborted the write of ${record}, and it was never written again because ${cause}.`,
    frame,
  };
}

export const lostResults: Detector = (run) =>
  run.graph.nodes.flatMap((node) => {
    // A reader of uncommitted data has seen every write, whatever became of it.
    if (!isA(node, sink) || !waitsForCommit(node.settings)) return [];
    return [timedOut, neverCommitted, neverRewritten].flatMap((look) => {
      const loss = look(run, node);
      return loss ? { code: 'lost-results', severity: 'warning', node: node.id, ...loss } : [];
    });
  });
