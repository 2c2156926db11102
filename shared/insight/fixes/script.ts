import { list } from '../../base/words';
import type { Remedy } from '../../explanation/remedy';
import { withRunSetting } from '../../schema/edits';
import { withScript } from '../../sql/document';
import { withColumnsRenamed, withOtherEpochUnit } from '../../sql/mends';

// What may help when a table does not read its rows as its author meant.

const renameColumns: Remedy = ({ pipeline, sources }, { id, index }) => {
  const slips = sources.get(index)!.notes.flatMap(({ meant = [] }) => meant);
  const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('.') + 1);
  const renames = slips
    .filter(({ column, field }) => parentOf(column) === parentOf(field))
    .map(
      ({ column, field }) =>
        [column, field].map((path) => path.slice(parentOf(path).length)) as [string, string],
    );
  if (pipeline.script === undefined || renames.length === 0) return [];
  return [
    {
      title: `Rename ${list(
        renames.map(([from, to]) => `${from} to ${to}`),
        'and',
        4,
      )}`,
      pipeline: withScript(pipeline, withColumnsRenamed(pipeline.script, id, new Map(renames))),
    },
  ];
};

const otherUnit: Remedy = ({ pipeline }, { id }) =>
  pipeline.script === undefined
    ? []
    : [
        {
          title: 'Give TO_TIMESTAMP_LTZ the other unit',
          pipeline: withScript(pipeline, withOtherEpochUnit(pipeline.script, id)),
        },
      ];

const checkpoint: Remedy = ({ pipeline }) => [
  { title: 'Take a checkpoint every minute', pipeline: withRunSetting(pipeline, ['checkpointEvery'], '1m') },
];

export const SCRIPT_REMEDIES: Record<string, Remedy> = {
  'null-column': renameColumns,
  'time-unit': otherUnit,
  'no-checkpoints': checkpoint,
};
