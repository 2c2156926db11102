import { formatDuration } from '../../base/duration';
import { memo } from '../../base/memo';
import { say, toned, type Sentence } from '../../base/sentence';
import { capitalise, count, formatNumber } from '../../base/words';
import { failureAt, failureNoun } from '../../explanation/failure-words';
import type { SinkSettings } from '../../nodes/sink/type';
import type { GraphNode } from '../../schema/graph';
import { runsInBatches } from '../../schema/run-settings';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { unlikeRepeats } from './unlike-repeats';
import { writeStatusesOf } from './write-status';

function whenItCommits({ engine, checkpointEvery, end }: Run['graph']['run']): string {
  if (runsInBatches(engine)) return 'Writes show when their batch commits.';
  if (engine === 'kafka-streams') return 'Writes show at the next commit. A crash before that aborts them.';
  if (checkpointEvery !== undefined)
    return 'Writes show when the next checkpoint completes. A crash before that aborts them.';
  return `Writes show when a checkpoint completes, and this job takes none${end === 'drain' ? ' before the drain' : ''}.`;
}

/** What a sink promises a reader outside. */
export function howItDelivers(run: Run, { delivery, idFields, readUncommitted }: SinkSettings): string {
  switch (delivery) {
    case 'append':
      return 'Each write shows at once and stays, so a replay repeats it.';
    case 'idempotent':
      return 'Each write shows at once and replaces the row with its id, so a replay only overwrites.';
    case 'webhook':
      return `Each call is made at once and never undone, ${idFields ? 'but the receiver ignores a key that it has seen' : 'so a replay calls again'}.`;
    case 'transactional':
      return readUncommitted
        ? 'Writes go in transactions, but this reader does not wait for their commits.'
        : whenItCommits(run.graph.run);
  }
}

const firstFailures = memo(({ transactions }: NodeReader) => ({
  aborted: transactions.find(({ outcome }) => outcome === 'aborted'),
  expired: transactions.find(({ outcome }) => outcome === 'expired'),
}));

/** What had brought the job down by a frame. */
function failuresBy(run: Run, frame: number): string {
  const nouns = run.attempts.flatMap(({ crashed }) => (crashed <= frame ? failureNoun(run, crashed) : []));
  if (!nouns.includes('restart')) return 'a crash';
  return nouns.includes('crash') ? 'a crash or a failed checkpoint' : 'a failed checkpoint';
}

/** What has gone otherwise than a reader would hope, by a frame. */
export function surprisesAt(run: Run, sink: GraphNode, frame: number): Sentence[] {
  const { delivery, readUncommitted, transactionTimeout } = sink.settings as SinkSettings;
  const log = run.of(sink);
  const { aborted, expired } = firstFailures(log);
  const statuses = writeStatusesOf(run, sink);
  const [repeated, lost] = [statuses.countAt('repeated', frame), statuses.countAt('lost', frame)];
  const found: Sentence[] = [];

  if (readUncommitted && aborted && aborted.settled <= frame) {
    const writes = statuses.countAt('aborted', aborted.settled);
    found.push(
      say`${capitalise(failureAt(run, aborted.settled))} aborted ${count(writes, 'write')}, but a reader of uncommitted data had ${toned('late', 'already seen')} ${writes === 1 ? 'it' : 'them'}, and sees the replay too.`,
    );
  } else if (repeated > 0) {
    const what = toned('late', `repeated ${count(repeated, delivery === 'webhook' ? 'call' : 'result')}`);
    const unlike = unlikeRepeats(log, run).filter(
      ([write]) => statuses.statusAt(write, frame) === 'repeated',
    ).length;
    const but =
      unlike === 0
        ? ''
        : `, but ${unlike < repeated ? `${formatNumber(unlike)} of them ` : ''}with other values`;
    found.push(
      say`The replay after ${failuresBy(run, frame)} has ${what} that the reader already had${but}.`,
    );
  }

  if (!readUncommitted && expired && expired.settled <= frame) {
    const { crashed } = run.attemptAt(log.received.frame.at(expired.writes[0]!));
    const age = formatDuration(run.frames.at.at(expired.settled) - expired.openedAt);
    const down = crashed < expired.settled && failureNoun(run, crashed) === 'crash';
    const cause = down ? 'The downtime' : 'The wait for a checkpoint';
    const writes = expired.writes.length;
    found.push(
      say`${cause} outlasted the transaction timeout of ${formatDuration(transactionTimeout!)}: a transaction was ${age} old at its commit and ${toned('dropped', `lost ${count(writes, 'write')}`)}. The checkpoint counts ${writes === 1 ? 'it' : 'them'} as done, so no replay helps.`,
    );
  } else if (lost > 0) {
    found.push(
      say`${capitalise(failuresBy(run, frame))} ${toned('dropped', `lost ${count(lost, 'write')}`)}: aborted, and not made again by the replay.`,
    );
  }
  return found;
}
