import type { TextRange } from '../../base/problem';
import { didYouMean, list } from '../../base/words';
import { tokenize } from '../../expression/sql/tokens';
import { ALIGNMENT_GROUP, EMIT_STRATEGY, WATERMARK_INTERVAL } from '../../schema/flink-options';
import type { Option } from '../parse/syntax';
import type { Job } from '../resolve';
import { optionIn } from '../resolve/table';
import type { Connector } from './connector';
import { Drawing } from './drawing';
import { HONOURED, type JobSettings } from './settings';
import type { Sources } from './sources';

/** Where the real job may differ from its plan. It becomes a finding. */
export interface ScriptNote {
  code: string;
  severity: 'notice' | 'warning';
  /** It names no value, which may be a secret. */
  message: string;
  at: TextRange;
  /** The sink that it is about. */
  node?: string;
}

/** Settings of the cluster, the client, storage and speed. */
export const HARMLESS =
  /^(?:sql-client|sql-gateway|rest|jobmanager|taskmanager|metrics|env|yarn|kubernetes|security|fs|s3|high-availability|state|table\.optimizer|table\.display|table\.dynamic-table-options|table\.dml-sync|pipeline\.(?:name|jars|operator-chaining|object-reuse)|execution\.(?:target|attached)|execution\.checkpointing\.(?:dir|savepoint-dir|storage|incremental|num-retained|externalized-checkpoint-retention))(?:\.|$)/;

/** Values with which a setting says what Tidemark does anyway. */
const AS_SIMULATED: Readonly<Record<string, RegExp>> = {
  'execution.runtime-mode': /^streaming$/i,
  'execution.checkpointing.mode': /^exactly.once$/i,
  'table.exec.mini-batch.enabled': /^false$/i,
  'table.sql-dialect': /^default$/i,
  'scan.startup.mode': /^(?:earliest-offset|group-offsets)$/,
  'scan.bounded.mode': /^unbounded$/,
};

/** The options of a table that change which rows it gives or takes, or when. */
const TELLING =
  /^(?:scan\.(?:startup|bounded)\.mode|sink\.(?:buffer-flush|rolling-policy|partition-commit)\.|(?:value\.)?csv\.(?:null-literal|allow-comments|escape-character|quote-character|disable-quote-character))/;

export const isAsSimulated = ({ key, value }: Option): boolean =>
  AS_SIMULATED[key]?.test(value.text) === true;

function ignored(option: Option, message: string): ScriptNote {
  return { code: 'ignored-setting', severity: 'notice', message, at: option };
}

function notSimulated(option: Option, hint = ''): ScriptNote {
  return ignored(
    option,
    `'${option.key}' is not simulated, and could change the results of the real job.${hint}`,
  );
}

function settingNotes({ outputs, settings }: Job): ScriptNote[] {
  const last = outputs.at(-1)!;
  const each = settings.flatMap((option) => {
    const { key } = option;
    if (HARMLESS.test(key) || isAsSimulated(option)) return [];
    if (option.from > last.statement.from)
      return ignored(
        option,
        `'${key}' is set after the last query, so it has no effect, in Flink or here. Move it up.`,
      );
    return HONOURED.includes(key) ? [] : notSimulated(option, didYouMean(key, HONOURED));
  });
  const differing = outputs.flatMap(({ name, at, settings: own }): ScriptNote[] => {
    const keys = HONOURED.filter(
      (key) => optionIn(own, key)?.value.text !== optionIn(last.settings, key)?.value.text,
    );
    const message = `Flink runs ${name} with another ${list(keys.map((key) => `'${key}'`))} than the last query, but this run gives all the settings of the last. Run the two apart.`;
    return keys.length > 0 ? [{ code: 'ignored-setting', severity: 'warning', message, at }] : [];
  });
  return [...each, ...differing];
}

const TABLE_WATERMARKS = ['idle-timeout', 'emit.strategy', 'alignment.group', 'alignment.max-drift'].map(
  (name) => `scan.watermark.${name}`,
);

function readingNotes({
  options,
  isLog,
  isKnown,
  table,
  capturesChanges,
  changelog,
}: Connector): ScriptNote[] {
  const unread = options.filter(
    ({ key }) => key.startsWith('scan.watermark.') && !(isLog && TABLE_WATERMARKS.includes(key)),
  );
  const notes = unread.map((option) =>
    notSimulated(option, isLog ? didYouMean(option.key, TABLE_WATERMARKS) : ''),
  );
  if (capturesChanges) {
    const message = `Flink reads ${table.name} from its database. This run takes Debezium's messages in its place, so it shows no snapshot phase of its own.`;
    notes.push({ code: 'stand-in-rows', severity: 'notice', message, at: table.at });
  }
  const message = `Tidemark does not know the connector of ${table.name}, and reads it as it does a Kafka topic: ${changelog ? '' : 'rows that only append, '}with a watermark for each partition.`;
  return isKnown
    ? notes
    : [...notes, { code: 'unknown-connector', severity: 'notice', message, at: table.at }];
}

function writingNotes(connector: Connector, { run }: JobSettings): ScriptNote[] {
  const { name, table } = connector;
  const guarantee = connector.option('sink.delivery-guarantee');
  const isNever = run.checkpointEvery === undefined;
  const commits = guarantee !== undefined && /^exactly/i.test(guarantee.value.text);
  if (isNever && (commits || name === 'filesystem')) {
    const message = `Flink commits the ${commits ? 'rows' : 'files'} of ${table.name} only at a checkpoint, and the script sets no 'execution.checkpointing.interval', so unless the cluster does, none is committed while the job runs.`;
    return [
      { code: 'no-checkpoints', severity: 'warning', message, at: guarantee ?? table.at, node: table.name },
    ];
  }
  if (commits && table.syntax.key)
    return [
      ignored(
        guarantee,
        `A reader of committed rows sees those of ${table.name} only at each checkpoint, but this run shows a table with a primary key at once.`,
      ),
    ];
  if (name !== 'filesystem') return [];
  const message = `Flink finishes the files of ${table.name} only at a checkpoint, as its rolling policy says. This run shows each row at once.`;
  return [{ code: 'files-at-checkpoints', severity: 'notice', message, at: table.at }];
}

const OF_FORMAT = /^(?:value\.)?((?:\w+-)?json|csv)\./;

/** A real connector takes the options of its own format, and no other's. */
function otherFormatNotes({ options, format, isKnown, table }: Connector): ScriptNote[] {
  return options.flatMap((option): ScriptNote[] => {
    const other = OF_FORMAT.exec(option.key)?.[1];
    if (!isKnown || !format || !other || other === format) return [];
    const message = `'${option.key}' is an option of the format '${other}', and ${table.name} has '${format}', so the real job would not start. This run ignores it.`;
    return [{ code: 'refused-by-connector', severity: 'warning', message, at: option }];
  });
}

function tableNotes(connector: Connector): ScriptNote[] {
  const { table, options, name } = connector;
  const notes = options
    .filter((option) => TELLING.test(option.key) && !isAsSimulated(option))
    .map((option) => notSimulated(option));
  const [key] = table.syntax.key ?? [];
  if (!key || name !== 'kafka' || connector.changelog) return notes;
  const message = `Flink's 'kafka' connector refuses a PRIMARY KEY with this format, so the real job would not start. Use 'upsert-kafka' for ${table.name}, or remove the key.`;
  return [...notes, { code: 'refused-by-connector', severity: 'warning', message, at: key }];
}

/** A real connector that cannot tell which row a change is for. */
function keylessNotes({ name, table }: Connector, drawing: Drawing): ScriptNote[] {
  const changes = (): boolean =>
    drawing.edges.some(({ from, to }) => to === table.name && drawing.streamOf(from).changesFrom);
  if (table.syntax.key || !(name === 'upsert-kafka' || (name === 'jdbc' && changes()))) return [];
  const message = `Flink's '${name}' connector ${name === 'jdbc' ? 'takes updates and deletes only into' : 'writes only'} a table with a primary key, so the real job would not start. Add PRIMARY KEY (…) NOT ENFORCED to ${table.name}.`;
  return [{ code: 'refused-by-connector', severity: 'warning', message, at: table.at, node: table.name }];
}

function sourceNotes(
  job: Job,
  { watermarkInterval }: JobSettings,
  sources: readonly Connector[],
  sinks: readonly Connector[],
): ScriptNote[] {
  const logs = sources.filter(({ isLog, table }) => isLog && table.watermark);
  const notes: ScriptNote[] = [];
  const periodic = logs.filter((each) => each.option(EMIT_STRATEGY)?.value.text !== 'on-event');
  if (watermarkInterval === 0 && periodic.length > 0) {
    const message = `With a '${WATERMARK_INTERVAL}' of 0, this run emits a watermark after each row. A real Kafka source then emits none, unless its table has 'scan.watermark.emit.strategy' = 'on-event'.`;
    notes.push({
      ...ignored(
        job.settings.findLast(({ key }) => key === WATERMARK_INTERVAL)!,
        message,
      ),
      severity: 'warning',
    });
  }
  const groupOf = (connector: Connector): string | undefined => connector.option(ALIGNMENT_GROUP)?.value.text;
  const aligned = logs.filter(
    (each) =>
      groupOf(each) !== undefined && logs.some((other) => other !== each && groupOf(other) === groupOf(each)),
  );
  if (aligned[0]) {
    const names = list(aligned.map(({ table }) => table.name));
    notes.push(
      ignored(
        aligned[0].option(ALIGNMENT_GROUP)!,
        `The partitions of ${names} are aligned within each table, but not from table to table as in Flink.`,
      ),
    );
  }
  for (const { table } of sources.filter((source) => sinks.some((sink) => sink.table === source.table))) {
    const message = `The script both writes and reads ${table.name}. What it reads here are that table's own rows, not the ones that this run writes.`;
    notes.push({ code: 'written-and-read', severity: 'notice', message, at: table.at });
  }
  return notes;
}

/** Flink 2.2 reads these two units as others, and so does Tidemark. */
const MISREAD: Readonly<Record<string, [as: string, instead: string]>> = {
  WEEK: ['HOUR', 'days'],
  QUARTER: ['MONTH', 'months'],
};

export function misreadIntervals(script: string): ScriptNote[] {
  return tokenize(script).flatMap((token, index, all): ScriptNote[] => {
    const unit = token.key.replace(/S$/, '');
    if (all[index - 2]?.key !== 'INTERVAL' || !Object.hasOwn(MISREAD, unit)) return [];
    const [as, instead] = MISREAD[unit]!;
    const message = `Flink 2.2 takes an interval of one ${unit} for one ${as}, and so does this run. Write it in ${instead}.`;
    return [{ code: 'misread-interval', severity: 'warning', message, at: token }];
  });
}

export function notesOn(
  job: Job,
  settings: JobSettings,
  { read, drawing }: Sources,
  sinks: readonly Connector[],
): ScriptNote[] {
  const sources = read.map(({ connector }) => connector);
  const all = [
    ...settingNotes(job),
    ...[...sources, ...sinks].flatMap(tableNotes),
    ...[...sources, ...sinks].flatMap(otherFormatNotes),
    ...sources.flatMap(readingNotes),
    ...sinks.flatMap((sink) => writingNotes(sink, settings)),
    ...sinks.flatMap((sink) => keylessNotes(sink, drawing)),
    ...sourceNotes(job, settings, sources, sinks),
  ];
  return [...new Map(all.map((note) => [`${note.at.from} ${note.message}`, note])).values()];
}
