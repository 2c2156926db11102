import { noDistinctOnSpark } from '../../operator/aggregator';
import { afterUpdates, emitting, type Planning, type Refusal } from '../../operator/plan';
import { onlyPlainShapes, withoutProcessingTime } from '../../operator/windows/refusals';
import { holdsSessions } from '../../schema/graph';
import { ENGINES, type Engine } from '../../schema/run-settings';
import { tooManyRows } from './limits';
import type { WindowNode } from './type';

type Rule = (node: WindowNode, job: Planning) => Refusal | undefined;

/** Where no node before it drops or adds rows, this needs no run. */
const fewEnoughRows: Rule = (node, job) => tooManyRows(node, job.run, job.sureRecords);

const byEventTime: Rule = ({ time }, job) => withoutProcessingTime(time.domain, job);

const plainShape: Rule = ({ settings: { window: shape } }, job) => {
  if (shape.kind !== 'global' || job.run.emit !== 'final') return onlyPlainShapes(shape, job);
  const message = `A global window never closes, so ${ENGINES[job.run.engine]} has no final result for it.`;
  return { message, setting: ['window', 'kind'], remedy: emitting('updates') };
};

const noDistinct: Rule = ({ settings }) => noDistinctOnSpark(settings.aggregates);

const keyedSessions: Rule = (node) => {
  if (node.key || !holdsSessions(node)) return undefined;
  const message =
    'Spark has no session windows without a key. Key the stream first; for sessions of the whole stream, by a field that is the same in every row.';
  return { message, setting: ['window', 'kind'] };
};

const sparkOutputMode: Rule = (node, { run }) => {
  if (run.emit === 'updates' && holdsSessions(node))
    return {
      message: 'Spark has no update mode for session windows.',
      setting: ['window', 'kind'],
      remedy: emitting('final'),
    };
  if (run.emit === 'updates' || node.stream.watermarked) return undefined;
  const message =
    'Spark emits a final result only when a watermark has passed it. Put a watermark node upstream, or emit updates.';
  return { message, remedy: emitting('updates') };
};

const noOffset: Rule = ({ settings: { window: shape } }) => {
  if (!('offset' in shape) || shape.offset % (shape.kind === 'hopping' ? shape.slide : shape.size) === 0)
    return undefined;
  const message =
    'Kafka Streams has no window offset: its windows count from 1970 in UTC. Remove the offset.';
  return { message, setting: ['window', 'offset'] };
};

const firstOfRules =
  (...rules: Rule[]): Rule =>
  (node, job) =>
    rules.map((rule) => rule(node, job)).find(Boolean);

/** By engine, why it cannot run a window, if it cannot. */
export const WINDOW_REFUSALS: Record<Engine, Rule> = {
  flink: fewEnoughRows,
  spark: firstOfRules(
    byEventTime,
    noDistinct,
    keyedSessions,
    plainShape,
    sparkOutputMode,
    afterUpdates,
    fewEnoughRows,
  ),
  'kafka-streams': firstOfRules(byEventTime, plainShape, noOffset, fewEnoughRows),
  batch: firstOfRules(byEventTime, fewEnoughRows),
};
