import { count, formatNumber } from '../../../base/words';
import { namingOf } from '../../../explanation/naming';
import { assignerFor } from '../assigners';
import { lengthOf, windowNodes } from '../../../query/end-of-input';
import { takenMark } from '../../../query/lateness';
import type { Detector } from '../../../explanation/finding';

export const processingTimeWindow: Detector = (run) =>
  windowNodes(run)
    .filter(({ settings }) => settings.time === 'processing' && settings.window.kind !== 'global')
    .map((node) => {
      const { frame, record } = run.logs[node.index]!.taken;
      const assign = assignerFor(node.settings.window);
      let [moved, first] = [0, 0];
      for (let index = 0; index < frame.length; index++) {
        const time = run.records.time(record.at(index));
        const spans = assign(run.frames.at.at(frame.at(index)));
        // A session starts at its row's arrival, so there a lag counts from the length of the gap.
        const start =
          spans[0] && spans[0].start - (node.settings.window.kind === 'session' ? lengthOf(node) : 0);
        if (start !== undefined && (time < start || time >= spans.at(-1)!.end) && moved++ === 0)
          first = index;
      }
      const mark = frame.length > 0 ? takenMark(run, node, first) : undefined;
      const rows = count(frame.length, 'row');
      const shown =
        mark && moved > 0
          ? `here ${formatNumber(moved)} of ${rows}, from ${namingOf(run).record(mark.record)} on, fell outside the window in which they happened`
          : `its ${rows} came in time here, but would not after an outage`;
      return {
        code: 'processing-time-window',
        severity: 'warning',
        node: node.id,
        message: `${node.name} groups by processing time, so lag or a replay changes its results: ${shown}.`,
        frame: mark?.frame ?? 0,
        mark,
      };
    });
