import { say, toned, type Sentence } from '../../base/sentence';
import { capitalise } from '../../base/words';
import { heldStatus, type WindowExplainer } from '../../explanation/explainer';
import { placing } from '../../explanation/placing';
import type { Step } from '../../explanation/step';
import { WINDOW_COLUMNS } from '../../schema/window-shape';
import { FiredBy } from '../../trace/decisions';
import type { Firing } from '../../trace/reader/node-reader';
import type { SessionsNode } from './type';

function whyOver({ name }: Step, { cause, watermark }: Firing): Sentence {
  if (cause === FiredBy.Watermark) return say`the watermark, ${name.watermark(watermark)}, reached its end`;
  if (cause === FiredBy.Clock) return say`the clock reached its end`;
  return cause === FiredBy.Drain ? say`the drain ended event time` : say`the batch ended`;
}

export const sessionExplainer: WindowExplainer<SessionsNode['type']['settings']> = {
  arrival: (step, reception) => [placing(step, reception)],

  ending(step, reception, { result, frame }) {
    const { run, name } = step;
    const came = placing(step, reception);
    if (!result)
      return say`${came}; it ${toned('late', 'still waits')} for its session to end when the run does`;
    const { entry } = run.of(reception.node).firingOf(result.record)!;
    return say`${came}; it left at ${name.at(frame)}, in ${toned('strong', `session ${name.span(entry)}`)}`;
  },

  firing(step, firing) {
    const { name } = step;
    return say`${capitalise(name.window(firing.node, firing.entry))} let ${toned('strong', name.record(firing.record))} leave because ${whyOver(step, firing)}`;
  },

  status: heldStatus,
  derivation: (_node, field = '') =>
    WINDOW_COLUMNS.includes(field) ? { formula: 'a bound of its session', reads: [] } : undefined,

  /** The times of the first and the last of a session's rows, which give its bounds. */
  aggregate({ records }, _node, rows) {
    const times = rows.map((row) => records.time(row)).sort((a, b) => a - b);
    return [times[0] ?? null, times.at(-1) ?? null];
  },

  limit: () => 'its last millisecond',
  extent: ({ settings }, first, last) => ({ start: first, end: last + settings.gap }),
  reach: () => undefined,
  legend: {},
};
