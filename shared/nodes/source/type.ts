import { count } from '../../base/words';
import { sourceSettings } from '../../input/source-settings';
import { defineNode } from '../../schema/node-type';
import { PLAIN } from '../../schema/stream';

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
  time: ({ timeZone }) => ({ zone: timeZone }),
  settings: sourceSettings,
  starter: { generate: {} },
  setAside: { spark: PARTITIONS, 'kafka-streams': PARTITIONS, batch: [...PARTITIONS, 'replayable'] },
  timingSettings: [],
  summary: ({ events, file }) =>
    file?.split(/[\\/]/).at(-1) ?? (events ? count(events.length, 'row') : 'generated'),
  stream: ({ timeZone }, _inputs, check) => ({ ...PLAIN, zone: timeZone, fields: check.sourceFields }),
});
