import { fileName } from '../../base/file-name';
import { attempt, BadInput } from '../../base/problem';
import { count } from '../../base/words';
import { isNormalized } from '../../input/changelog/settings';
import { declaredColumns } from '../../input/declared/columns';
import { sourceSettings, type SourceSettings } from '../../input/source-settings';
import { defineNode, type Checks } from '../../schema/node-type';
import { PLAIN, withFields, type Stream } from '../../schema/stream';

const PARTITIONS = ['partition', 'partitions', 'parallelism'];

function rowsOf({ timeZone: zone, columns }: SourceSettings, check: Checks): Stream {
  if (!columns) return { ...PLAIN, zone, fields: check.sourceFields };
  const declared = attempt(() => withFields({ ...PLAIN, zone, fields: [] }, declaredColumns(columns)));
  if (!(declared instanceof BadInput)) return declared;
  check.refuse(declared.problem.message, declared.problem.setting);
  return PLAIN;
}

function checkTable(settings: SourceSettings, check: Checks): void {
  if (settings.changelog && settings.static)
    check.refuse('A static table does not change, so it cannot be a changelog too. Keep one.', ['static']);
  if (!isNormalized(settings)) return;
  if (!settings.primaryKey)
    check.refuse('This needs the fields that tell which row a message replaces.', ['primaryKey']);
  if (!settings.replayable)
    check.refuse(
      "Tidemark cannot follow a key's latest row through messages that a crash loses. Let the source rewind.",
      ['replayable'],
    );
}

export const source = defineNode({
  name: 'source',
  title: 'Source',
  section: 'Input',
  purpose:
    'Reads rows as they arrive, as a consumer reads a topic. Each row has two times: when it happened, and when it got here.',
  inputs: 'none',
  outputs: 'main',
  scales: false,
  passes: 'all',
  assigns: 'nothing',
  state: undefined,
  // A TIMESTAMP is a wall clock already, whatever the zone.
  time: ({ timeZone, columns, eventTime }) => ({
    zone: columns?.some(({ name, type }) => name === eventTime && !/LTZ|LOCAL/i.test(type))
      ? 'UTC'
      : timeZone,
  }),
  settings: sourceSettings,
  starter: { generate: {} },
  setAside: {
    spark: PARTITIONS,
    'kafka-streams': [...PARTITIONS, 'ttl'],
    batch: [...PARTITIONS, 'replayable', 'ttl'],
  },
  forgetsBy: ['ttl'],
  timingSettings: [],
  summary: ({ events, file, madeUp }) =>
    (file && fileName(file)) ??
    (events ? count(events.length, 'row') : madeUp ? 'made-up rows' : 'generated'),
  stream(settings, _inputs, check) {
    const { generate, changelog, primaryKey } = settings;
    const rows = rowsOf(settings, check);
    if (generate) return rows;
    checkTable(settings, check);
    return {
      ...rows,
      changesFrom: changelog && check.name,
      uniqueKeys: primaryKey ? [primaryKey] : [],
      isStatic: settings.static,
      timeless: settings.static || (changelog !== undefined && !settings.columns && !settings.eventTime),
      watermarked: settings.static,
    };
  },
});
