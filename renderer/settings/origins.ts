import { asNumber, readField } from '../../shared/base/values';
import { count } from '../../shared/base/words';
import { FILE_SETTINGS } from '../../shared/input/file-settings';
import { unitOfMagnitude } from '../../shared/input/time/units';
import { withInput } from '../../shared/graph/feeding';
import { nameOf, type PipelineNode } from '../../shared/schema/pipeline';
import { overwrite } from '../files/gate';
import { fileName } from '../files/paths';
import { chooseEvents } from '../import/importing';
import { useChecked } from '../state/checked';
import { getHistory } from '../state/document';
import { textOf } from './scope';

export const ORIGINS = { file: 'File', events: 'Rows', generate: 'Generator' };
type Origin = keyof typeof ORIGINS;

type SourceInput = Record<string, unknown>;

export function originOf({ events, generate }: SourceInput): Origin {
  return events !== undefined ? 'events' : generate !== undefined ? 'generate' : 'file';
}

function describeOrigin(source: SourceInput): string {
  if (Array.isArray(source.events)) return `its ${count(source.events.length, 'row')}`;
  return source.generate === undefined ? fileName(textOf(source.file)) || 'its file' : 'its generator';
}

/** The source as it last was with that origin. Undo has every such version, with its paths kept right. */
function lastWith(id: string, origin: Origin): SourceInput | undefined {
  return getHistory()
    .pastStates.flatMap(({ pipeline }) => pipeline!.nodes.find((node) => node.id === id) ?? [])
    .findLast((node) => node.type === 'source' && node[origin] !== undefined);
}

/** Inline rows to start from: the first of those that the source has now. */
function firstRows(node: PipelineNode): SourceInput {
  const events = useChecked.getState().previews.get(node.id)?.sample ?? [];
  const timed = { eventTime: 'ts', arrivalTime: 'at' };
  if (events.length === 0) return { events: [{ ts: 0, at: 0, key: 'A' }], ...timed };
  if (node.generate !== undefined) return { events, ...timed };
  // A file's numbers get their unit from their size, but inline ones are milliseconds unless told.
  const time = asNumber(readField(events[0]!, textOf(node.eventTime)) ?? null) ?? 0;
  const unit = unitOfMagnitude(Math.abs(time));
  const keepsFormat = (node.timeFormat ?? 'auto') !== 'auto' || unit === 'milliseconds';
  return {
    ...node,
    file: undefined,
    ...Object.fromEntries(FILE_SETTINGS.map((name) => [name, undefined])),
    events,
    ...(!keepsFormat && { timeFormat: unit }),
  };
}

/** Going back to an origin brings back what the source had there. */
export function switchOrigin(node: PipelineNode, origin: Origin): void {
  const earlier = lastWith(node.id, origin);
  if (origin === 'file' && !earlier) return void chooseEvents(node.id);
  const next = earlier ?? (origin === 'events' ? firstRows(node) : { generate: {} });
  const now = earlier
    ? `${describeOrigin(next)} again`
    : Array.isArray(next.events)
      ? `${count(next.events.length, 'row')} to edit`
      : 'a generator';
  overwrite(`${nameOf(node)} has ${now}, in place of ${describeOrigin(node)}.`, (pipeline) =>
    withInput(pipeline, node.id, next),
  );
}
