import { say, type Sentence } from '../../base/sentence';
import { formatSpan } from '../../base/time-text';
import { count, formatNumber } from '../../base/words';
import { sqlOperator } from '../../codegen/refusals';
import { writeAssigning } from '../../codegen/sql/windows';
import type { Step } from '../../explanation/step';
import { describeShape, WINDOW_COLUMNS } from '../../schema/window-shape';
import type { Reception } from '../../trace/reader/node-reader';
import { sendingsOf } from '../../trace/reader/outcome';
import type { BehaviourOf } from '../behaviour';
import { assignOperators } from './operator';
import type { assignWindows } from './type';

function arrival({ run, name }: Step, reception: Reception): Sentence {
  const [starts, ends] = WINDOW_COLUMNS.map((field) => run.records.reader(field));
  const windows = Array.from(sendingsOf(run, reception), ({ record }) => ({
    start: starts!(record) as number,
    end: ends!(record) as number,
  }));
  if (windows.length === 0) return say`fell between two windows`;
  const { start, end } = windows.reduce((a, b) => (b.end > a.end ? b : a));
  // The columns are readings of a wall clock.
  const latest = formatSpan(start, end, { ...name.style, zone: 'UTC' });
  return windows.length > 1
    ? say`was copied for ${count(windows.length, 'window')} at ${reception.node.name}, the latest ${latest}`
    : say`got window ${latest} at ${reception.node.name}`;
}

export const assignWindowsBehaviour: BehaviourOf<typeof assignWindows> = {
  operators: assignOperators,
  explainer: {
    arrival,
    derivation: ({ settings }, field = '') =>
      WINDOW_COLUMNS.includes(field)
        ? { formula: `a bound of ${describeShape(settings.window)} by ${settings.time} time`, reads: [] }
        : undefined,
    status: (_run, _node, { received, sent }) => [`${formatNumber(received)} in · ${formatNumber(sent)} out`],
  },
  java: sqlOperator('window function without an aggregate'),
  sql: (script, node) => writeAssigning(script, node, node.settings.window),
};
