import { say, toned, type Sentence } from '../../base/sentence';
import { capitalise, count, formatNumber } from '../../base/words';
import { knowsKeyGroups, subtaskOf } from '../../engine/key-groups';
import { namingOf } from '../../explanation/naming';
import { isStateful, type GraphNode } from '../../schema/graph';
import { KEY_GROUPS, runsInBatches } from '../../schema/run-settings';
import type { Run } from '../../trace/reader/run';
import { indexOfLargest } from '../health/load';
import { bytesPerEntry } from '../health/state-size';
import { formatShare } from '../health/units';
import { loadByGroup, sumOf, type Load } from './group-load';

const OTHER_PARALLELISMS = [1, 2, 4, 8, 16, 32, 64, KEY_GROUPS];

export interface Share extends Omit<Load, 'key'> {
  /** The key with the most records, as sentences name it; empty if there is none. */
  key: string;
}

export interface KeyGroup extends Share {
  subtask: number;
  /** The subtask that had it before the last restore. */
  before: number;
}

export interface Subtasks {
  /** The nodes that run as subtasks, and the one that this is about. */
  nodes: { id: string; name: string }[];
  node: string;
  /** What the engine calls one. */
  word: 'subtask' | 'task';
  subtasks: (Share & { bytes: number })[];
  /** Only Flink has them. */
  groups: KeyGroup[];
  /** On Flink: the busiest subtask's share of the same records at other parallelisms. */
  scaling: { parallelism: number; share: number }[];
  sentence: Sentence;
  /** The frames of the restarts that change the parallelism. */
  rescales: number[];
}

function bySubtask(groups: readonly Load[], parallelism: number): Load[] {
  const owned = Array.from({ length: parallelism }, (): Load[] => []);
  for (const [group, load] of groups.entries()) owned[subtaskOf(group, parallelism)]!.push(load);
  return owned.map(sumOf);
}

/** A keyed node at a frame: the one asked for or else the likeliest. Undefined if no node is keyed. */
export function subtasksOf(
  run: Run,
  { node: id, frame }: { node?: string; frame: number },
): Subtasks | undefined {
  const keyed = run.graph.nodes.filter(({ key }) => key);
  const node = keyed.find((each) => each.id === id) ?? keyed.find(isStateful) ?? keyed[0];
  if (!node) return undefined;
  const { engine } = run.graph.run;
  const naming = namingOf(run);
  const attempt = run.attemptAt(frame);
  const { parallelism } = attempt;
  const before = run.attempts[run.attempts.indexOf(attempt) - 1]?.parallelism ?? parallelism;
  const loads = loadByGroup(run, node, frame);
  const all = sumOf(loads);
  const named = (load: Load): Share => ({ ...load, key: naming.key(node, load.key) });

  const flink = engine === 'flink';
  const word = flink ? 'subtask' : 'task';
  const subtasks = flink ? bySubtask(loads, parallelism) : engine === 'kafka-streams' ? loads : [all];
  const groups = (flink ? loads : []).map((load, group) => ({
    ...named(load),
    subtask: subtaskOf(group, parallelism),
    before: subtaskOf(group, before),
  }));

  let sentence = loadSentence(run, node, word, subtasks);
  if (flink && !knowsKeyGroups(node))
    sentence = say`${sentence} Tidemark does not know how Flink SQL hashes this key, so which keys share a subtask is only an example.`;
  if (frame >= attempt.crashed) {
    const saved = flink
      ? ' A checkpoint keeps it by key group, so any number of subtasks can take it back.'
      : '';
    sentence = say`The job is ${toned('dropped', 'down')}, and its ${word}s have lost their state.${saved}`;
  } else if (flink && before !== parallelism) {
    const moved = groups.filter((group) => group.before !== group.subtask).length;
    sentence = say`The restore at ${naming.at(attempt.started)} went from ${count(before, 'subtask')} to ${parallelism}: ${toned('watermark', `${moved} of ${KEY_GROUPS} key groups moved`)}, with their state. ${sentence}`;
  } else if (runsInBatches(engine)) {
    sentence = say`This model does not split a node's work: choose Flink or Kafka Streams to see that. ${sentence}`;
  }
  return {
    nodes: keyed.map(({ id: each, name }) => ({ id: each, name })),
    node: node.id,
    word,
    subtasks: subtasks.map((load) => ({ ...named(load), bytes: load.entries * bytesPerEntry(run, node) })),
    groups,
    scaling: (flink ? OTHER_PARALLELISMS : []).map((other) => ({
      parallelism: other,
      share: Math.max(...bySubtask(loads, other).map(({ records }) => records)) / (all.records || 1),
    })),
    sentence,
    rescales: run.attempts.flatMap((each, index) =>
      flink && index > 0 && each.parallelism !== run.attempts[index - 1]!.parallelism ? each.started : [],
    ),
  };
}

function loadSentence(run: Run, node: GraphNode, word: string, subtasks: readonly Load[]): Sentence {
  const { records: total, key, keyRecords } = sumOf(subtasks);
  if (total === 0) return say`${node.name} has taken no record since the job started.`;
  const index = indexOfLargest(subtasks.map(({ records }) => records));
  const most = toned('strong', `${formatNumber(subtasks[index]!.records)} of ${count(total, 'record')}`);
  const busiest =
    subtasks.length === 1
      ? say`One ${word} has taken ${total === 1 ? 'the only record' : `all ${formatNumber(total)} records`}.`
      : say`${capitalise(word)} ${index} is the busiest, with ${most}.`;
  const share = toned(keyRecords > total / 2 ? 'late' : 'strong', formatShare(keyRecords / total));
  return say`${busiest} A key stays on one ${word}, so no number of them gets the busiest below the ${share} of ${namingOf(run).key(node, key)}.`;
}
