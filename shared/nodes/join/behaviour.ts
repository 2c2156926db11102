import { capitalise, list } from '../../base/words';
import { boundingState, keptForEver } from '../../explanation/advisor';
import { meetingsIn, sidesAt } from '../../explanation/no-matches';
import { roundUp, withDuration, type Candidate } from '../../explanation/remedy';
import type { Run } from '../../trace/reader/run';
import type { BehaviourOf } from '../behaviour';
import { joinExplainer } from './explainer';
import { joinFindings, nearMisses } from './findings';
import { writeJoin } from './java';
import { joinOperators } from './operator';
import { writeIntervalJoin } from './sql';
import type { join, JoinNode } from './type';

type JoinBehaviour = BehaviourOf<typeof join>;

/** The bound that would pair the nearest two records, and that which would pair most left ones. */
function widerBounds(run: Run, node: JoinNode): Candidate[] {
  const misses = nearMisses(run, node, meetingsIn(sidesAt(run, node))).filter(({ off }) => off > 0);
  return [misses[Math.floor(misses.length * 0.9)], misses[0]].flatMap((miss) => {
    if (!miss) return [];
    const { side, gap } = miss;
    const bound = side === 'upper' ? roundUp(gap) : -roundUp(-gap);
    return {
      ...withDuration(run, node, `${capitalise(side)} bound`, [side], [node.settings[side]!, bound]),
      catch: 'it changes which records count as a pair',
    };
  });
}

const advisor: JoinBehaviour['advisor'] = {
  findings: joinFindings,
  withoutWatermark: ({ settings }) =>
    settings.time === 'event'
      ? `it forgets no row${settings.kind === 'inner' ? '' : ' and gives no null row'}`
      : undefined,
  unboundedState(run, node) {
    const missing = (['lower', 'upper'] as const).filter((bound) => node.settings[bound] === undefined);
    const side = missing.length === 2 ? 'record' : missing[0] === 'upper' ? 'left record' : 'right record';
    return keptForEver(
      run,
      node,
      side,
      (records) =>
        `${node.name} has no ${list(missing, 'or')} bound, so it keeps ${records} for ever in case a partner comes, and each new one too.`,
    );
  },
  remedies: {
    'no-matches': widerBounds,
    'unbounded-state': boundingState((span, { settings }) => [
      `Pair only rows within ${span}`,
      { lower: settings.lower ?? `-${span}`, upper: settings.upper ?? span },
    ]),
  },
  waitLonger: () => [],
  sweeps: () => [{ label: 'upper bound', path: ['upper'], values: ['10s', '30s', '1m', '5m'] }],
};

export const joinBehaviour: JoinBehaviour = {
  operators: joinOperators,
  explainer: joinExplainer,
  advisor,
  java: writeJoin,
  sql: writeIntervalJoin,
};
