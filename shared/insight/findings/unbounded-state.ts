import { count, list } from '../../base/words';
import type { Detector, Finding } from '../../explanation/finding';
import { dedupe } from '../../nodes/dedupe/type';
import { enrich } from '../../nodes/enrich/type';
import { join } from '../../nodes/join/type';
import { window } from '../../nodes/window/type';
import { isA, type GraphNode } from '../../schema/graph';
import { Closing } from '../../trace/entries';
import type { Run } from '../../trace/run';

/** A table this small is no worry, however it grew. */
const FEWEST_VERSIONS = 100;

type Verdict = Pick<Finding, 'severity' | 'message'>;

/** The entries of the last attempt that no watermark short of the drain's can remove. */
function keptForEver(run: Run, node: GraphNode): number {
  const { end, closing, length } = run.logs[node.index]!.entries;
  let kept = 0;
  for (let entry = 0; entry < length; entry++) {
    const gone = closing.at(entry) === Closing.Crashed || closing.at(entry) === Closing.Merged;
    if (end.at(entry) === Infinity && !gone) kept++;
  }
  return kept;
}

/** A table of prices holds a version a key, as it should. One that still grows at the end may be keyed by event. */
function growingTable(run: Run, node: GraphNode): Verdict | undefined {
  const { entries } = run.logs[node.index]!;
  const [first, last] = run.arrivals;
  const versionsAt = (time: number): number =>
    entries.heldAt(run.frames.upTo(time)).filter((entry) => entries.input.at(entry) === 1).length;
  const held = versionsAt(last - 1);
  if (held < FEWEST_VERSIONS) return undefined;
  const gained = held - versionsAt((first + last) / 2);
  if (gained < held / 3) return undefined;
  return {
    severity: 'notice',
    message: `${node.name} keeps the latest version of every key of its table for ever, and the table is still growing: ${count(held, 'version')} at the end, ${count(gained, 'more', 'more')} than halfway.`,
  };
}

function judge(run: Run, node: GraphNode): Verdict | undefined {
  const warn = (noun: string, message: (kept: string) => string): Verdict | undefined => {
    const kept = keptForEver(run, node);
    return kept > 0 ? { severity: 'warning', message: message(count(kept, noun)) } : undefined;
  };
  if (isA(node, dedupe) && node.settings.ttl === undefined) {
    return warn(
      'key',
      (keys) =>
        `${node.name} has no time to live, so it remembers ${keys} for ever, and one more for each new key.`,
    );
  }
  if (isA(node, join)) {
    const missing = (['lower', 'upper'] as const).filter((bound) => node.settings[bound] === undefined);
    if (missing.length === 0) return undefined;
    const side = missing.length === 2 ? 'record' : missing[0] === 'upper' ? 'left record' : 'right record';
    return warn(
      side,
      (records) =>
        `${node.name} has no ${list(missing, 'or')} bound, so it keeps ${records} for ever in case a partner comes, and each new one too.`,
    );
  }
  if (isA(node, window) && node.settings.window.kind === 'global') {
    if (node.key) {
      return warn(
        'key',
        (keys) =>
          `A global window never ends, so ${node.name} keeps state for ${keys} for ever, and for each new key too.`,
      );
    }
    const grows = node.settings.aggregates.some(({ fn }) => fn === 'countDistinct');
    return {
      severity: grows ? 'warning' : 'notice',
      message: `A global window never ends, so ${node.name} keeps its one window for ever${grows ? ', with every value that countDistinct has seen' : '; with no key, that state stays small'}.`,
    };
  }
  return isA(node, enrich) ? growingTable(run, node) : undefined;
}

export const unboundedState: Detector = (run) =>
  run.graph.nodes.flatMap((node) => {
    // A batch starts from nothing each time.
    if (run.graph.run.engine === 'batch' || run.logs[node.index]!.entries.length === 0) return [];
    const verdict = judge(run, node);
    return verdict ? { code: 'unbounded-state', node: node.id, ...verdict } : [];
  });
