import type { OperatorContext } from '../../operator/context';
import type { Operator } from '../../operator/operator';
import type { Operators, Plan } from '../../operator/plan';
import { onlyPlainShapes, withoutProcessingTime } from '../../operator/windows/refusals';
import { cuttingOf } from '../../operator/windows/rules';
import { WINDOW_COLUMNS } from '../../schema/window-shape';
import { Fate } from '../../trace/decisions';
import type { AssignWindowsNode } from './type';

function assigner(
  { settings: { window, time: domain } }: AssignWindowsNode,
  context: OperatorContext,
): Operator {
  const { records } = context;
  const { assign, wall } = cuttingOf(window, 'sql');
  const copies = window.kind !== 'tumbling';
  const shape = context.shape(copies ? 'copies' : 'extends', WINDOW_COLUMNS);
  return {
    onRecord(record, key) {
      const windows = assign(domain === 'event' ? records.time(record) : context.now);
      if (windows.length === 0) return context.reject(Fate.Unassigned);
      // Flink gives hopping windows from the latest, and cumulating ones from the shortest.
      for (const bounds of window.kind === 'cumulating' ? windows.toReversed() : windows) {
        const last = wall?.resultTime(bounds.end) ?? bounds.end - 1;
        const values = [bounds.start, bounds.end, last];
        const time = domain === 'event' ? last : records.time(record);
        const { start, end } = wall?.instants(bounds) ?? bounds;
        context.emit(
          copies
            ? records.copy(shape, record, values, [start, end], time)
            : records.restamp(shape, record, values, time),
          key,
        );
      }
    },
  };
}

function plan(node: AssignWindowsNode): Plan<OperatorContext> {
  return { create: (context) => assigner(node, context) };
}

export const assignOperators: Operators<AssignWindowsNode['type']['settings']> = {
  flink: plan,
  spark: (node, job) =>
    withoutProcessingTime(node.settings.time, job) ??
    onlyPlainShapes(node.settings.window, job) ??
    plan(node),
  'kafka-streams': () => ({
    message:
      'Kafka Streams has windows only for an aggregate or a join. Use a window node, or another engine.',
  }),
  batch: (node, job) => withoutProcessingTime(node.settings.time, job) ?? plan(node),
};
