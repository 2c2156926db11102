import { count } from '../../base/words';
import { sqlOperator } from '../../codegen/refusals';
import { writeOver } from '../../codegen/sql/over';
import { requireTtl } from '../../codegen/sql/time';
import { boundingState } from '../../explanation/advisor';
import { byArrival } from '../../explanation/by-arrival';
import { ttlSweeps } from '../../explanation/forgetting';
import { Aggregator } from '../../operator/aggregator';
import type { BehaviourOf } from '../behaviour';
import { overExplainer } from './explainer';
import { forgottenKeys } from './findings';
import { overOperators } from './operator';
import type { over } from './type';

type OverBehaviour = BehaviourOf<typeof over>;

/** So few keys are no worry, however they grew. */
const FEWEST_KEYS = 100;

const advisor: OverBehaviour['advisor'] = {
  findings: (run, node) => [...forgottenKeys(run, node), ...byArrival(run, node)],
  withoutWatermark: ({ settings }) => (settings.time === 'event' ? 'no row leaves it' : undefined),
  // A total for each shop is as it should be. Keys that still grow in number at the end may never stop.
  unboundedState(run, node) {
    if (node.settings.ttl !== undefined) return undefined;
    const { key, opened } = run.of(node).entries;
    const [first, last] = run.arrivals;
    const keysBy = (frame: number): number => new Set(key.view().subarray(0, opened.countUpTo(frame))).size;
    const keys = keysBy(run.frames.last);
    const gained = keys - keysBy(run.frames.upTo((first + last) / 2));
    if (keys < FEWEST_KEYS || gained < keys / 3) return undefined;
    return {
      severity: 'warning',
      message: `${node.name} has no time to live, so it keeps the aggregates of every key for ever, and new keys still come: ${count(keys, 'key')} at the end, ${count(gained, 'more', 'more')} than halfway.`,
    };
  },
  remedies: {
    'unbounded-state': boundingState((span) => [`Forget a key after ${span} without a row`, { ttl: span }]),
  },
  waitLonger: () => [],
  sweeps: (node) => (node.settings.ttl === undefined ? [] : ttlSweeps(node)),
};

export const overBehaviour: OverBehaviour = {
  operators: overOperators,
  explainer: {
    ...overExplainer,
    aggregate: (run, node, records) => new Aggregator(node, run.records, false).over(records),
  },
  advisor,
  java: sqlOperator('OVER'),
  sql(script, node) {
    const { frame, ttl } = node.settings;
    requireTtl(script, node, ttl);
    if (frame.kind === 'rows') writeOver(script, node, 'frame', `ROWS BETWEEN ${frame.preceding}`);
    else writeOver(script, node, 'over', frame.kind === 'allRows' ? 'ROWS BETWEEN UNBOUNDED' : undefined);
  },
};
