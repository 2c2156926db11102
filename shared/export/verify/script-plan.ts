import type { Work } from '../../base/work';
import { masked } from '../../graph/secrets';
import { source } from '../../nodes/source/type';
import { watermark } from '../../nodes/watermark/type';
import { isA } from '../../schema/graph';
import { planScript } from '../../sql/read';
import type { RunInput } from '../../trace/run-input';
import { decodingOf, logOf, type Decoding, type ReadTable } from './messages';
import type { Session } from './statements';

/** The subtasks of a keyed operator give the same results however many they are. */
const MOST_KEYED_SUBTASKS = 4;

/** A table's messages, and what the connector that stands in for its own must know. */
interface Log extends Decoding {
  table: string;
  /** With those of its hints, which tell two readings of one table apart. */
  options: Record<string, string>;
  isStatic: boolean;
  /** Whether its connector makes a watermark for each partition. */
  hasOwnWatermarks: boolean;
  partitions: number;
  parallelism: number;
  changelog?: string;
  file: string;
}

/** A script and all that comes to it from outside, as jvm/flink-script reads it. */
interface ScriptPlan {
  steps: string[][];
  databases: Session['databases'];
  parallelism: number;
  start: number;
  /** When the watermark goes to infinity, unless the stream only goes quiet. */
  drainAt?: number;
  /** Ticks that can change nothing are skipped, so those at which a partition may go idle must be known. */
  idleTimeouts: number[];
  logs: Log[];
}

/** In the order in which the replay reads the rows of one instant. */
export function tablesOf({ pipeline, graph, sources }: RunInput): ReadTable[] {
  const { tables } = planScript(pipeline.script!).plan!;
  return [...sources].flatMap(([index, events]) => {
    const node = graph.nodes[index]!;
    const { connector } = tables.find((table) => table.node === node.id)!;
    return isA(node, source) ? { connector, settings: node.settings, events } : [];
  });
}

/** By name, the files from which Flink runs a script. None has a secret. */
export function* planFiles(
  input: RunInput,
  tables: readonly ReadTable[],
  session: Session,
): Work<Record<string, string[]>> {
  const { pipeline, graph, arrivals } = input;
  const script = masked(pipeline.script!);
  const files: Record<string, string[]> = {};
  const logs: Log[] = [];
  for (const table of tables) {
    const { connector, settings, events } = table;
    const file = `log-${logs.length}.jsonl`;
    files[file] = yield* logOf(table);
    const options = connector.options.map(
      ({ key, value }) => [key, script.slice(value.from + 1, value.to - 1).replaceAll("''", "'")] as const,
    );
    logs.push({
      table: connector.table.name,
      options: Object.fromEntries(options),
      isStatic: settings.static,
      hasOwnWatermarks: connector.isLog,
      partitions: events.partitions.length,
      parallelism: settings.parallelism ?? 1,
      changelog: settings.changelog,
      ...decodingOf(table),
      file,
    });
  }
  const timeouts = graph.nodes.flatMap((node) =>
    isA(node, watermark) ? (node.settings.idleAfter ?? []) : [],
  );
  const plan: ScriptPlan = {
    steps: session.steps.map((step) => step.map(({ from, to }) => script.slice(from, to))),
    databases: session.databases,
    parallelism: Math.min(graph.run.parallelism, MOST_KEYED_SUBTASKS),
    start: arrivals[0],
    drainAt: graph.run.end === 'drain' ? arrivals[1] : undefined,
    idleTimeouts: [...new Set(timeouts)],
    logs,
  };
  return { ...files, 'plan.json': [JSON.stringify(plan)] };
}
