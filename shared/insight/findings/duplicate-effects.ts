import { count } from '../../base/words';
import { failureAt } from '../../explanation/failure-words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { deliveriesOf } from '../../nodes/sink/deliveries';
import { sink, type SinkSettings } from '../../nodes/sink/type';
import { replaysOf } from '../../query/repeats';
import { isA } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import { changeInWords } from '../faults/difference-words';
import { unlikeRepeats } from '../faults/unlike-repeats';

function whyRepeated(run: Run, { delivery, idFields, readUncommitted }: SinkSettings): string {
  if (delivery === 'append') return 'an append sink cannot take a write back';
  if (delivery === 'webhook')
    return idFields ? 'its idempotency key changed in the replay' : 'the webhook has no idempotency key';
  if (readUncommitted) return 'its reader sees uncommitted writes, aborted ones too';
  return run.graph.run.engine === 'flink'
    ? 'the watermark restarted at −∞, so a window that was over took a row and fired again'
    : 'the job gave a result for it again after the restart';
}

export const duplicateEffects: Detector = (run) =>
  run.graph.nodes.flatMap((node) => {
    if (!isA(node, sink)) return [];
    const { repeats } = replaysOf(run, node);
    const [earliest] = repeats;
    if (!earliest) return [];
    const [unlike] = unlikeRepeats(run.of(node), run);
    const [again, first] = unlike ?? earliest;
    const { shown } = deliveriesOf(run, node);
    const { frame, record } = run.of(node).received;
    const naming = namingOf(run);
    const crash = run.attempts.findLast(({ crashed }) => crashed < frame.at(again))!.crashed;
    const effects = count(repeats.size, node.settings.delivery === 'webhook' ? 'call' : 'write');
    const other = unlike && changeInWords(naming.row(record.at(first)), naming.row(record.at(again)));
    return {
      code: 'duplicate-effects',
      severity: 'warning',
      node: node.id,
      message: `${node.name} repeated ${effects} because ${whyRepeated(run, node.settings)}: ${naming.record(record.at(again))} showed at ${naming.at(shown[first]!)} and, after ${failureAt(run, crash)}, again at ${naming.at(shown[again]!)}${other ? `, with ${other}` : ''}.`,
      frame: shown[again],
    };
  });
