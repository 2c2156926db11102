import { sqlOperator } from '../../codegen/refusals';
import { multiplesOf } from '../../explanation/advisor';
import { byArrival } from '../../explanation/by-arrival';
import type { BehaviourOf } from '../behaviour';
import { patternExplainer } from './explainer';
import { boundAttempts, findMatches, keptForEver, noMatches } from './findings';
import { patternOperators } from './operator';
import { writePattern } from './sql';
import type { pattern } from './type';

export const patternBehaviour: BehaviourOf<typeof pattern> = {
  operators: patternOperators,
  explainer: patternExplainer,
  advisor: {
    findings: (run, node) => [...noMatches(run, node), ...byArrival(run, node)],
    withoutWatermark: ({ settings }) => (settings.time === 'event' ? 'no match leaves it' : undefined),
    unboundedState: keptForEver,
    remedies: { 'stuck-pattern': findMatches, 'unbounded-state': boundAttempts },
    waitLonger: () => [],
    sweeps: ({ settings: { within } }) =>
      within === undefined
        ? []
        : [{ label: 'WITHIN', path: ['within'], values: multiplesOf(within, [0.5, 1, 2, 4]) }],
  },
  java: sqlOperator('MATCH_RECOGNIZE'),
  sql: writePattern,
};
