import type { Graph, GraphNode } from '../schema/graph';
import { runSettings, type Engine } from '../schema/run-settings';
import type { Setting, Settings } from '../schema/settings';

/** A setting that has a value, and no effect on this engine. */
export interface SetAside {
  /** Absent for a setting of the run. */
  node?: GraphNode;
  setting: string;
}

/** Names of settings, by node type or under `run`. */
type Table = Readonly<Record<string, readonly string[]>>;

const GENERATOR = ['strategy', 'idleAfter', 'emitEvery', 'perPartition', 'maxAhead', 'maxDrift'];
const FLINK_RUN = ['checkpointTimeout', 'buffer'];

const SET_ASIDE: Record<Engine, Table> = {
  flink: {},
  spark: {
    run: [...FLINK_RUN, 'checkpointEvery', 'scope'],
    source: ['partition', 'partitions'],
    watermark: GENERATOR,
    window: ['early', 'mode'],
    sink: ['transactionTimeout'],
  },
  'kafka-streams': {
    run: [...FLINK_RUN, 'every', 'batchCost', 'scope'],
    source: ['partition', 'partitions'],
    watermark: GENERATOR,
    window: ['early', 'mode'],
  },
  batch: {
    run: [...FLINK_RUN, 'checkpointEvery', 'end', 'emit'],
    source: ['partition', 'partitions', 'replayable'],
    watermark: ['delay', ...GENERATOR],
    window: ['allowedLateness', 'early', 'mode'],
    sink: ['transactionTimeout'],
  },
};

function isSet({ schema }: Setting<unknown>, value: unknown): boolean {
  return value !== schema.safeParse(undefined).data;
}

/** A sink's cost is the time that its commit takes, wherever there is a commit to wait for. */
function costCounts({ type, settings }: GraphNode, engine: Engine): boolean {
  return type.outputs === 'none' && (engine !== 'kafka-streams' || settings.delivery === 'transactional');
}

/** The settings that the graph's engine has no counterpart for, where they differ from their default. */
export function setAsideIn({ nodes, run }: Graph): SetAside[] {
  if (run.engine === 'flink') return [];
  const table = SET_ASIDE[run.engine];
  const ofRun = (table.run as (keyof typeof runSettings)[]).filter((name) =>
    isSet(runSettings[name], run[name]),
  );
  const rescales =
    run.engine === 'kafka-streams' && run.faults.some((fault) => fault.parallelism !== undefined);
  const ofNodes = nodes.flatMap((node) => {
    const names = [...(table[node.type.name] ?? []), ...(costCounts(node, run.engine) ? [] : ['cost'])];
    const set = names.filter((name) => isSet(node.type.settings[name]!, node.settings[name]));
    if (node.outputs.some((edge) => edge.late)) set.push('the late output');
    return set.map((setting) => ({ node, setting }));
  });
  return [
    ...ofNodes,
    ...[...ofRun, ...(rescales ? ["a restart's parallelism"] : [])].map((setting) => ({ setting })),
  ];
}

/** `allowedLateness of Minute` for someone who edits the file, and `“Allowed lateness” of Minute` for the screen. */
export function setAsideNames(graph: Graph): { inFile: string[]; onScreen: string[] } {
  const named = (name: (setting: string, settings: Settings) => string): string[] =>
    setAsideIn(graph).map(({ node, setting }) =>
      node ? `${name(setting, node.type.settings)} of ${node.name}` : name(setting, runSettings),
    );
  return {
    inFile: named((setting) => setting),
    onScreen: named((setting, settings) =>
      settings[setting] ? `“${settings[setting].about.label}”` : setting,
    ),
  };
}
