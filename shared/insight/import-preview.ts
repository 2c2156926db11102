import { fileName } from '../base/file-name';
import { memo } from '../base/memo';
import { BadInput, type Problem } from '../base/problem';
import { count, list, quote } from '../base/words';
import type { Work } from '../base/work';
import { guessChangelog, type ChangelogGuess } from '../input/changelog/guess';
import { changelogIn } from '../input/changelog/recognise';
import { CHANGELOGS, isNormalized, type Changelog } from '../input/changelog/settings';
import { Kind, type Events, type Table } from '../input/events';
import { FILE_SETTINGS } from '../input/file-settings';
import { isReadFor } from '../input/formats/outer';
import { guessSource } from '../input/guess';
import { profileDisorder, type DisorderProfile } from '../input/profile';
import { sourceSettings, type SourceSettings } from '../input/source-settings';
import { starterPipeline } from '../input/starter';
import { fieldsOfTime } from '../input/time/shapes';
import { timesRetractions } from '../query/timeline/summary';
import type { Pipeline } from '../schema/pipeline';
import { readSettings } from '../schema/read-settings';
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
  /** Why the rows cannot be read with these settings. Else there is a pipeline and, for plain rows with times, a profile. */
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
  const reading = readingOf(request);
  const origin = stated({ file, events: rows, ...reading });
  const opening = readSettings(sourceSettings, origin);
  if (!opening.parsed) throw new BadInput(opening.problems[0]!);
  const table = yield* context.loader.table(opening.parsed);
  const changelog = changelogFor(table, request);
  const topics = sourceSettings.topics.schema.safeParse(request.source.topics).data;
  const {
    key: guessedKey,
    value,
    ...guess
  } = changelog ? yield* guessChangelog(table, changelog, topics) : plainGuess(table);
  const preview = yield* previewSource(
    context,
    stated({ ...origin, changelog, normalize: changelog && true, topics: guess.topics }),
  );
  const known = [...preview.fields, ...(preview.changes?.around ?? [])];
  const has = (field: unknown): boolean =>
    Array.isArray(field)
      ? field.every(has)
      : typeof field === 'string' && (changelog ? known.includes(field) : table.reader(field) !== undefined);
  const kept = request.before && { ...reading, ...keptSettings(request.before.source, has) };
  const chosen = stated({
    file,
    changelog,
    ...guess,
    ...timesAsWritten(guess, table),
    ...kept,
    ...request.source,
  });
  const written: Record<string, unknown> = { ...chosen, ...innerRows(chosen, table) };
  const isTimeless = !changelog && !guess.eventTime && !written.eventTime;
  const wasStatic = !changelog && request.before?.source.static === true;
  const isStatic = 'static' in request.source ? written.static === true : isTimeless || wasStatic;
  const source = isStatic ? stated({ ...written, ...WITHOUT_TIME }) : written;
  const keptKey = request.before?.key === null || has(request.before?.key) ? request.before?.key : undefined;
  const key = [request.key, keptKey, guessedKey].find((each) => each !== undefined) ?? undefined;
  const found = { ...preview, format: table.file?.format, source, key, notes: [] };
  if (source.eventTime === undefined && !isStatic && !changelog) {
    const message = `No field looks like a time. Choose the event time from ${list(table.fields.map(quote), 'or', 12)}.`;
    return { ...found, problem: { message } };
  }
  if (isNormalized(source) && source.primaryKey === undefined) {
    const message = `Nothing shows which row a message replaces. Choose the primary key from ${list(preview.fields.map(quote), 'or', 12)}.`;
    return { ...found, problem: { message } };
  }
  const { parsed, problems } = readSettings(sourceSettings, source);
  if (!parsed) return { ...found, problem: problems[0] };
  try {
    const events = yield* context.loader.events(parsed);
    const notes = [
      ...(isStatic && isTimeless ? [NO_TIME] : []),
      ...changelogNotes(events, parsed),
      ...events.notes.map(({ message }) => message),
      ...odditiesOf(events, parsed, key === undefined ? [] : [key]),
    ];
    return {
      ...found,
      notes,
      pipeline: starterPipeline(source, events, { key, value }),
      profile: isStatic || changelog ? undefined : profileDisorder(events),
    };
  } catch (error) {
    if (error instanceof BadInput) return { ...found, problem: error.problem };
    throw error;
  }
}

const WITHOUT_TIME = { static: true, changelog: null, eventTime: null, arrivalTime: null, partition: null };
const NO_TIME =
  'No field looks like a time, so this is read as a static table, whose rows are all there from the start. If a field is a time, name it as the event time.';

/** What says how another file is written does not carry over to this one. */
function readingOf({ source, before }: ImportRequest): Record<string, unknown> {
  const nameIn = ({ file }: Record<string, unknown>): unknown => typeof file === 'string' && fileName(file);
  const isSame = before && nameIn(source) === nameIn(before.source);
  const { decimalMark, skipUnreadable } = before?.source ?? {};
  const all: Record<string, unknown> = {
    ...(isSame ? before.source : { decimalMark, skipUnreadable }),
    ...source,
  };
  return Object.fromEntries([...FILE_SETTINGS, 'skipUnreadable'].map((name) => [name, all[name]]));
}

function timesAsWritten({ eventTime, arrivalTime }: ChangelogGuess, table: Table): Record<string, unknown> {
  const times = Object.entries({ eventTime, arrivalTime });
  const pairs = times.map(([setting, name]) => [setting, name ? fieldsOfTime(table, name) : []] as const);
  return Object.fromEntries(pairs.filter(([, fields]) => fields.length === 2));
}

/** A time may have the name of a field of the envelope, which would then be read in place of the rows that are shown. */
function innerRows(source: Record<string, unknown>, table: Table): { rowsIn?: string } {
  const { parsed } = readSettings(sourceSettings, source);
  return parsed && !isReadFor(table, parsed) && table.file!.outer!.field
    ? { rowsIn: table.file!.outer!.field }
    : {};
}

function plainGuess(table: Table): ChangelogGuess {
  const { timeFields: _times, ...guess } = guessSource(table);
  return guess;
}

/** A source that reads such messages as plain rows goes on doing so, since the nodes after it name their fields. */
function changelogFor(table: Table, { source, before }: ImportRequest): Changelog | undefined {
  if (source.static === true) return undefined;
  if (source.changelog !== undefined) return sourceSettings.changelog.schema.safeParse(source.changelog).data;
  const { changelog, eventTime } = before?.source ?? {};
  const readsPlainly = changelog === undefined && typeof eventTime === 'string' && table.reader(eventTime);
  return readsPlainly ? undefined : (changelogIn(table) ?? (changelog === 'upsert' ? changelog : undefined));
}

function changelogNotes({ changes }: Events, { changelog }: SourceSettings): string[] {
  if (!changes) return [];
  const [inserts, updates, deletes] = [Kind.Insert, Kind.After, Kind.Delete].map(
    (kind) => changes.filter((each) => each === kind).length,
  ) as [number, number, number];
  const all = list([count(inserts, 'insert'), count(updates, 'update'), count(deletes, 'delete')]);
  const left = inserts >= deletes ? ` They leave ${count(inserts - deletes, 'row')}.` : '';
  return [`${CHANGELOGS[changelog!]}, read as changes to a table: ${all}.${left}`];
}

/** Of a source's settings, those that apply to rows with these fields. One that it had left out stays out. */
function keptSettings(
  before: Record<string, unknown>,
  has: (field: unknown) => boolean,
): Record<string, unknown> {
  const { eventTime, arrivalTime = null, partition = null, partitions, timeFormat, timeZone } = before;
  const { primaryKey, normalize } = before;
  const key = primaryKey !== undefined && [primaryKey].flat().every(has) ? { primaryKey, normalize } : {};
  if (!has(eventTime)) return { ...key, timeZone };
  return {
    ...key,
    eventTime,
    timeFormat,
    timeZone,
    ...((arrivalTime === null || has(arrivalTime)) && { arrivalTime }),
    ...((partition === null || has(partition)) && { partition, partitions }),
  };
}

const profileIn = memo((events: Events) => profileDisorder(events));
const profileByOldTimes = memo((events: Events) => profileDisorder(events, true));

/** Undefined for a node that is no source in this run. */
export function sourceProfile(run: Run, id: string): DisorderProfile | undefined {
  const node = run.node(id);
  const events = run.sources.get(node?.index ?? -1);
  return events && (events.changes && timesRetractions(node!) ? profileByOldTimes : profileIn)(events);
}
