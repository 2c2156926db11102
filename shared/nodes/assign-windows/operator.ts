import type { OperatorContext } from '../../operator/context';
import type { Operator } from '../../operator/operator';
import type { Operators, Plan } from '../../operator/plan';
import { onlyPlainShapes, withoutProcessingTime } from '../../operator/windows/refusals';
import { cuttingOf } from '../../operator/windows/rules';
import { WINDOW_COLUMNS } from '../../schema/window-shape';
import { Fate, type Span } from '../../trace/decisions';
import type { Part } from '../../trace/records';
import type { AssignWindowsNode } from './type';

/** What a row's copy for one window has of its own. */
interface Placing {
  values: number[];
  last: number;
  part: Part;
}

function assigner(
  { settings: { window, time: domain } }: AssignWindowsNode,
  context: OperatorContext,
): Operator {
  const { records } = context;
  const { assign, wall } = cuttingOf(window, 'sql');
  const copies = window.kind !== 'tumbling';
  const shape = context.shape(copies ? 'copies' : 'extends', WINDOW_COLUMNS);
  const placingOf = (bounds: Span): Placing => {
    const last = wall?.resultTime(bounds.end) ?? bounds.end - 1;
    const { start, end } = wall?.instants(bounds) ?? bounds;
    return { values: [bounds.start, bounds.end, last], last, part: [start, end] };
  };
  // Neighbouring rows mostly fall in the same windows, and their copies can share what tells those apart.
  let known: readonly Span[] | undefined;
  let placings: Placing[] = [];
  return {
    onRecord(record, key) {
      const windows = assign(domain === 'event' ? records.time(record) : context.now);
      if (windows.length === 0) return context.reject(Fate.Unassigned);
      // Flink gives hopping windows from the latest, and cumulating ones from the shortest.
      if (windows !== known)
        placings = (window.kind === 'cumulating' ? windows.toReversed() : windows).map(placingOf);
      known = windows;
      for (const { values, last, part } of placings) {
        const time = domain === 'event' ? last : records.time(record);
        context.emit(
          copies
            ? records.copy(shape, record, values, part, time)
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
