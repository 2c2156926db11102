import type { TimeDomain } from '../../schema/node-type';
import { ENGINES } from '../../schema/run-settings';
import { zoneOf, type WindowShape } from '../../schema/window-shape';
import type { Planning, Refusal } from '../plan';

/** For every engine but Flink. */
export function withoutProcessingTime(time: TimeDomain | undefined, { run }: Planning): Refusal | undefined {
  if (time !== 'processing') return undefined;
  const message = `${ENGINES[run.engine]} has no processing-time windows. Use event time; to group by arrival, make that field the source's event time.`;
  return { message, setting: ['time'] };
}

/** The windows that neither Spark nor Kafka Streams has. */
export function onlyPlainShapes(shape: WindowShape, { run }: Planning): Refusal | undefined {
  const name = ENGINES[run.engine];
  if (shape.kind === 'count' || shape.kind === 'cumulating') {
    const message = `${name} has no ${shape.kind} windows. Use Flink or a batch.`;
    return { message, setting: ['window', 'kind'] };
  }
  if (shape.kind === 'hopping' && shape.slide > shape.size) {
    const message = `${name} has no windows that slide by more than their size. Shorten the slide.`;
    return { message, setting: ['window', 'slide'] };
  }
  if ((zoneOf(shape) ?? 'UTC') === 'UTC') return undefined;
  const message = `${name} has no windows that follow a time zone's clock changes. Remove the time zone, or use Flink or a batch.`;
  return { message, setting: ['window', 'timeZone'] };
}
