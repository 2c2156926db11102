import { BadInput, type Problem, type SettingPath } from '../base/problem';
import { dedupe } from '../nodes/dedupe/type';
import { enrich } from '../nodes/enrich/type';
import { join } from '../nodes/join/type';
import { trailing } from '../nodes/trailing/type';
import { watermark } from '../nodes/watermark/type';
import { window } from '../nodes/window/type';
import { isA, upstreamOf, type Graph, type GraphNode } from '../schema/graph';
import { ENGINES, type Engine, type RunSettings } from '../schema/run-settings';

type Refusal = [message: string, setting?: SettingPath, remedy?: Problem['remedy']];

const emitting = (emit: RunSettings['emit']): Problem['remedy'] => ({
  setting: ['run', 'emit'],
  values: [emit],
});

/** Says why the real engine cannot run a node, if it cannot. */
type Rule = (node: GraphNode, run: RunSettings) => Refusal | false;

const noProcessingTime: Rule = (node, { engine }) =>
  isA(node, window) &&
  node.settings.time === 'processing' &&
  node.settings.window.kind !== 'global' && [
    `${ENGINES[engine]} has no processing-time windows. Use event time; to group by arrival, make that field the source's event time.`,
    ['time'],
  ];

const plainWindows: Rule = (node, { engine, emit }) => {
  if (!isA(node, window)) return false;
  const [name, shape] = [ENGINES[engine], node.settings.window];
  if (shape.kind === 'global' && emit === 'final') {
    return [
      `A global window never closes, so ${name} has no final result for it.`,
      ['window', 'kind'],
      emitting('updates'),
    ];
  }
  if (shape.kind === 'hopping' && shape.slide > shape.size) {
    return [
      `${name} has no windows that slide by more than their size. Shorten the slide.`,
      ['window', 'slide'],
    ];
  }
  return (
    shape.kind === 'tumbling' &&
    (shape.timeZone ?? 'UTC') !== 'UTC' && [
      `${name} has no windows that follow a time zone's clock changes. Remove the time zone, or use Flink or a batch.`,
      ['window', 'timeZone'],
    ]
  );
};

const noTrailing: Rule = (node, { engine }) =>
  isA(node, trailing) && [
    `${ENGINES[engine]} has no trailing aggregate (SQL's OVER) on a stream. A hopping window with a short slide comes closest.`,
  ];

const sparkWindows: Rule = (node, { emit }) => {
  if (!isA(node, window)) return false;
  if (emit === 'updates') {
    return (
      node.settings.window.kind === 'session' && [
        'Spark has no update mode for session windows.',
        ['window', 'kind'],
        emitting('final'),
      ]
    );
  }
  return (
    !node.stream.watermarked && [
      'Spark emits a final result only when a watermark has passed it. Put a watermark node upstream, or emit updates.',
      undefined,
      emitting('updates'),
    ]
  );
};

const sparkChains: Rule = (node, { emit }) => {
  if (isA(node, watermark) && upstreamOf(node).some((each) => isA(each, watermark))) {
    return [
      'Spark cannot redefine a watermark that a stream already has. Remove one of the two watermark nodes.',
    ];
  }
  const timed =
    isA(node, window) || isA(node, join) || (isA(node, dedupe) && node.settings.ttl !== undefined);
  return (
    timed &&
    emit === 'updates' &&
    upstreamOf(node).some((each) => isA(each, window)) && [
      `Spark cannot feed a window's updates to a ${node.type.name}.`,
      undefined,
      emitting('final'),
    ]
  );
};

const noTemporalJoin: Rule = (node) =>
  isA(node, enrich) &&
  node.settings.time === 'event' && [
    'Spark has no temporal join, which enrich by event time is. By processing time, each batch looks up the table as it then stands.',
    ['time'],
  ];

const noOffset: Rule = (node) => {
  if (!isA(node, window)) return false;
  const shape = node.settings.window;
  return (
    'offset' in shape &&
    shape.offset % (shape.kind === 'hopping' ? shape.slide : shape.size) !== 0 && [
      'Kafka Streams has no window offset: its windows count from 1970 in UTC. Remove the offset.',
      ['window', 'offset'],
    ]
  );
};

const boundedJoins: Rule = (node) => {
  const open =
    isA(node, join) && (['lower', 'upper'] as const).find((bound) => node.settings[bound] === undefined);
  return !!open && ['Kafka Streams has no unbounded join of two streams. Give both bounds.', [open]];
};

const RULES: Record<Engine, readonly Rule[]> = {
  flink: [],
  spark: [noProcessingTime, plainWindows, sparkWindows, sparkChains, noTrailing, noTemporalJoin],
  'kafka-streams': [noProcessingTime, plainWindows, noOffset, boundedJoins, noTrailing],
  batch: [noProcessingTime],
};

/** All that the graph's engine cannot do, in flow order. */
export function refusalsOf({ nodes, run }: Graph): Problem[] {
  return nodes.flatMap((node) =>
    RULES[run.engine].flatMap((rule) => {
      const refusal = rule(node, run);
      return refusal ? [{ node: node.id, message: refusal[0], setting: refusal[1], remedy: refusal[2] }] : [];
    }),
  );
}

export function checkSupport(graph: Graph): void {
  const [first] = refusalsOf(graph);
  if (first) throw new BadInput(first);
}
