import type { OperatorContext } from '../../operator/context';
import type { References } from '../../operator/keyed-state';
import type { Operators, Plan } from '../../operator/plan';
import type { Fire } from '../../operator/trigger';
import { batchRules, cuttingOf, flinkRules, type WindowRules } from '../../operator/windows/rules';
import type { Window } from '../../operator/windows/stores';
import { WindowOperator, type Contents } from '../../operator/windows/window-operator';
import { withoutProcessingTime } from '../../operator/windows/refusals';
import { WINDOW_COLUMNS } from '../../schema/window-shape';
import { shapeOf, type SessionsNode } from './type';

type Held = { record: number; order: number }[];

/** Keeps a session's rows, and gives them back in the order in which they came. */
class Rows implements Contents<Held> {
  private readonly shape: number;

  constructor(private readonly context: OperatorContext) {
    this.shape = context.shape('extends', WINDOW_COLUMNS);
  }

  empty(): Held {
    return [];
  }

  add({ held }: Window<Held>, record: number): void {
    held.push({ record, order: this.context.order });
  }

  merge(held: Held, other: Held): void {
    for (const row of other) held.push(row);
  }

  copy(held: Held, references: References): Held {
    return held.map(({ record, order }) => ({ record: references.record(record), order }));
  }

  fire({ start, end, entry, held }: Window<Held>, { timing, cause }: Fire, time: number): void {
    const { context, shape } = this;
    const [values, pane] = [[start, end, time], { timing, index: 0 }];
    for (const { record } of held.sort((a, b) => a.order - b.order))
      context.fire(context.records.makePane(shape, time, values, '+I', pane, [record]), entry, cause);
  }
}

const cutting = ({ settings }: SessionsNode): ReturnType<typeof cuttingOf> =>
  cuttingOf(shapeOf(settings), 'sql');

function plan(rules: WindowRules): Plan<OperatorContext> {
  return { create: (context) => new WindowOperator(rules, new Rows(context), context) };
}

export const sessionOperators: Operators<SessionsNode['type']['settings']> = {
  flink: (node) => plan(flinkRules(cutting(node), node.settings.time)),
  spark: () => ({
    message: 'Spark has session windows only for an aggregate. Use a window node, or another engine.',
  }),
  'kafka-streams': () => ({
    message: 'Kafka Streams has session windows only for an aggregate. Use a window node, or another engine.',
  }),
  batch: (node, job) => withoutProcessingTime(node.settings.time, job) ?? plan(batchRules(cutting(node))),
};
