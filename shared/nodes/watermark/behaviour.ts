import { say } from '../../base/sentence';
import { count } from '../../base/words';
import { namingOf } from '../../explanation/naming';
import type { GeneratorContext, OperatorContext } from '../../operator/context';
import { Forward, type Operator } from '../../operator/operator';
import type { Plan } from '../../operator/plan';
import { makesWatermarks, upstreamOf } from '../../schema/graph';
import { laggingLane } from '../../trace/reader/watermarks';
import type { BehaviourOf } from '../behaviour';
import { BoundedWatermarks } from './bounded';
import { writeWatermark } from './java';
import { PerfectWatermarks } from './perfect';
import { ScriptedWatermarks } from './scripted';
import { checkWritten } from './sql';
import type { watermark, WatermarkNode } from './type';

/** The other engines keep their clocks themselves, from its delay. */
const forward: Plan<OperatorContext> = { create: (context) => new Forward(context) };

function generatorFor(context: GeneratorContext, node: WatermarkNode): Operator {
  const { strategy, emitEvery, points } = node.settings;
  if (strategy === 'perfect') return new PerfectWatermarks(emitEvery, context);
  return strategy === 'scripted'
    ? new ScriptedWatermarks(points, context)
    : new BoundedWatermarks(node, context);
}

export const watermarkBehaviour: BehaviourOf<typeof watermark> = {
  operators: {
    flink: (node) => ({ create: (context) => generatorFor(context, node) }),
    spark: (node) =>
      upstreamOf(node).some(makesWatermarks)
        ? {
            message:
              'Spark cannot redefine a watermark that a stream already has. Remove one of the two watermark nodes.',
          }
        : forward,
    'kafka-streams': () => forward,
    batch: () => ({
      create: (context) => ({
        onRecord: (record, key) => context.emit(record, key),
        onStretch: (stretch) => context.emitStretch(stretch),
      }),
    }),
  },
  explainer: {
    arrival: (_step, { node }) => say`passed ${node.name}`,
    status(run, node, { frame, received }) {
      const reader = run.of(node);
      if (reader.watermark.at(frame).idle) return ['Idle'];
      const holder = reader.partitions.length > 1 ? laggingLane(run, node, frame) : -1;
      return [holder < 0 ? count(received, 'record') : `Held by ${namingOf(run).lane(node, holder)}`];
    },
  },
  java: writeWatermark,
  sql: checkWritten,
};
