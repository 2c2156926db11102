import { attempt, BadInput } from '../../base/problem';
import { count } from '../../base/words';
import { declaredColumns } from '../../input/declared/columns';
import { sourceSettings } from '../../input/source-settings';
import { defineNode } from '../../schema/node-type';
import { PLAIN, withFields } from '../../schema/stream';

const PARTITIONS = ['partition', 'partitions', 'parallelism'];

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
  setAside: { spark: PARTITIONS, 'kafka-streams': PARTITIONS, batch: [...PARTITIONS, 'replayable'] },
  timingSettings: [],
  summary: ({ events, file, madeUp }) =>
    file?.split(/[\\/]/).at(-1) ??
    (events ? count(events.length, 'row') : madeUp ? 'made-up rows' : 'generated'),
  stream({ timeZone: zone, columns }, _inputs, check) {
    if (!columns) return { ...PLAIN, zone, fields: check.sourceFields };
    const declared = attempt(() => withFields({ ...PLAIN, zone, fields: [] }, declaredColumns(columns)));
    if (!(declared instanceof BadInput)) return declared;
    check.refuse(declared.problem.message, declared.problem.setting);
    return PLAIN;
  },
});
