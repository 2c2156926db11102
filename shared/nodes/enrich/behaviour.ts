import { count } from '../../base/words';
import type { BehaviourOf } from '../behaviour';
import { enrichExplainer } from './explainer';
import { writeEnrich } from './java';
import { enrichOperators } from './operator';
import type { enrich } from './type';

type EnrichBehaviour = BehaviourOf<typeof enrich>;

/** A table this small is no worry, however it grew. */
const FEWEST_VERSIONS = 100;

const advisor: EnrichBehaviour['advisor'] = {
  findings: () => [],
  withoutWatermark: ({ settings }) => (settings.time === 'event' ? 'no row leaves it' : undefined),
  // A table of prices holds a version a key, as it should. One that still grows at the end may be keyed by event.
  unboundedState(run, node) {
    const { entries } = run.of(node);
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
  },
  remedies: {},
  waitLonger: () => [],
  sweeps: () => [],
};

export const enrichBehaviour: EnrichBehaviour = {
  operators: enrichOperators,
  explainer: enrichExplainer,
  advisor,
  java: writeEnrich,
};
