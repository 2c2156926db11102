import { count } from '../../../base/words';
import type { Finding } from '../../../explanation/finding';
import { namingOf } from '../../../explanation/naming';
import type { Run } from '../../../trace/reader/run';
import type { WindowNode } from '../type';

/** No time ends a count window, so a key that falls silent leaves its last rows in one for ever. */
export function unfilledWindows(run: Run, node: WindowNode): Finding[] {
  const [shape, reader, frame] = [node.settings.window, run.of(node), run.frames.last];
  const held = shape.kind === 'count' ? reader.entries.heldAt(frame) : [];
  if (shape.kind !== 'count' || held.length === 0) return [];
  const first = reader.entry(held[0]!);
  const rows = count(reader.membersAt(first.id, frame).length, 'row');
  return [
    {
      code: 'lost-results',
      severity: reader.sent.length < held.length ? 'warning' : 'notice',
      node: node.id,
      message: `${count(held.length, 'window')} at ${node.name} had not filled when the run ended, and no time fires a count window: ${namingOf(run).window(node, first)} has ${rows} of the ${shape.rows} that it needs.`,
      frame,
      mark: { kind: 'entry', node: node.id, entry: first.id },
      amount: held.length,
    },
  ];
}
