import { list } from '../../base/words';
import { boundingState, keptForEver } from '../../explanation/advisor';
import type { BehaviourOf } from '../behaviour';
import { joinExplainer } from './explainer';
import { writeJoin } from './java';
import { joinOperators } from './operator';
import type { join } from './type';

type JoinBehaviour = BehaviourOf<typeof join>;

const advisor: JoinBehaviour['advisor'] = {
  findings: () => [],
  withoutWatermark: () => 'it forgets no row',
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
};
