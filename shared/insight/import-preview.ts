import { memo } from '../base/memo';
import { BadInput, type Problem } from '../base/problem';
import { list, quote } from '../base/words';
import type { Work } from '../base/work';
import { guessSource } from '../input/guess';
import { profileDisorder, type DisorderProfile } from '../input/profile';
import { sourceSettings } from '../input/source-settings';
import { starterPipeline } from '../input/starter';
import type { Pipeline } from '../schema/pipeline';
import { readSettings } from '../schema/read-settings';
import { schemaOf } from '../schema/settings';
import type { Run } from '../trace/reader/run';
import type { JobContext } from './job-context';
import { odditiesOf } from './oddities';
import { previewSource, type SourcePreview } from './source-preview';

export interface ImportRequest {
  /** A source's settings. The fields that it leaves out are guessed; `null` says that there is none. */
  source: Record<string, unknown>;
  key?: string | null;
  /** A source that is to read this file in place of its own, and its key. These come before a guess where they fit. */
  before?: { source: Record<string, unknown>; key?: string | null };
}

export interface ImportPreview extends SourcePreview {
  format?: string;
  /** The source's settings, with the guesses filled in. */
  source: Record<string, unknown>;
  key?: string;
  /** Why the rows cannot be read with these settings. Else there is a pipeline and a profile. */
  problem?: Problem;
  pipeline?: Pipeline;
  profile?: DisorderProfile;
  notes: string[];
}

/** An event file as Tidemark would read it. Throws `BadInput` only if it gives no rows at all. */
export function* previewImport(
  context: Pick<JobContext, 'loader'>,
  request: ImportRequest,
): Work<ImportPreview> {
  const stated = (settings: object): Record<string, unknown> =>
    Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== null && value !== undefined));
  const { file, events: rows } = request.source;
  const { decimalMark, skipUnreadable } = { ...request.before?.source, ...request.source };
  const origin = stated({ file, events: rows, decimalMark, skipUnreadable });
  const preview = yield* previewSource(context, origin);
  const table = yield* context.loader.table(schemaOf(sourceSettings).parse(origin));
  const { key: guessedKey, value, eventTime, arrivalTime, partition } = guessSource(table);
  const has = (field: unknown): boolean => typeof field === 'string' && table.reader(field) !== undefined;
  const kept = request.before && { decimalMark, skipUnreadable, ...keptSettings(request.before.source, has) };
  const source = stated({ file, eventTime, arrivalTime, partition, ...kept, ...request.source });
  const keptKey = request.before?.key === null || has(request.before?.key) ? request.before?.key : undefined;
  const key = [request.key, keptKey, guessedKey].find((each) => each !== undefined) ?? undefined;
  const known = { ...preview, format: table.file?.format, source, key, notes: [] };
  if (source.eventTime === undefined) {
    const message = `No field looks like a time. Choose the event time from ${list(table.fields.map(quote), 'or', 12)}.`;
    return { ...known, problem: { message } };
  }
  const { parsed, problems } = readSettings(sourceSettings, source);
  if (!parsed) return { ...known, problem: problems[0] };
  try {
    const events = yield* context.loader.events(parsed);
    const notes = [
      ...events.notes.map(({ message }) => message),
      ...odditiesOf(events, parsed, key === undefined ? [] : [key]),
    ];
    return {
      ...known,
      notes,
      pipeline: starterPipeline(source, events, { key, value }),
      profile: profileDisorder(events),
    };
  } catch (error) {
    if (error instanceof BadInput) return { ...known, problem: error.problem };
    throw error;
  }
}

/** Of a source's settings, those that apply to rows with these fields. One that it had left out stays out. */
function keptSettings(
  before: Record<string, unknown>,
  has: (field: unknown) => boolean,
): Record<string, unknown> {
  const { eventTime, arrivalTime = null, partition = null, partitions, timeFormat, timeZone } = before;
  if (!has(eventTime)) return { timeZone };
  return {
    eventTime,
    timeFormat,
    timeZone,
    ...((arrivalTime === null || has(arrivalTime)) && { arrivalTime }),
    ...((partition === null || has(partition)) && { partition, partitions }),
  };
}

const profileIn = memo(profileDisorder);

/** Undefined for a node that is no source in this run. */
export function sourceProfile(run: Run, id: string): DisorderProfile | undefined {
  const events = run.sources.get(run.node(id)?.index ?? -1);
  return events && profileIn(events);
}
