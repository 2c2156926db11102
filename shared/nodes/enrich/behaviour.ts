import { count } from '../../base/words';
import type { Candidate } from '../../explanation/remedy';
import { withSetting } from '../../schema/edits';
import type { Run } from '../../trace/reader/run';
import type { BehaviourOf } from '../behaviour';
import { enrichExplainer } from './explainer';
import { enrichFindings, type EnrichNode } from './findings';
import { writeEnrich } from './java';
import { enrichOperators } from './operator';
import { writeTemporalJoin } from './sql';
import type { enrich } from './type';

type EnrichBehaviour = BehaviourOf<typeof enrich>;

/** A table this small is no worry, however it grew. */
const FEWEST_VERSIONS = 100;

function otherTime({ pipeline }: Run, { id, settings }: EnrichNode): Candidate[] {
  if (settings.time === 'processing')
    return [{ title: 'Look up by event time', pipeline: withSetting(pipeline, id, ['time'], undefined) }];
  return [
    {
      title: 'Look up by processing time',
      pipeline: withSetting(pipeline, id, ['time'], 'processing'),
      catch:
        'a record gets the version that came last, whatever its time, so a replay can give other results',
    },
  ];
}

const advisor: EnrichBehaviour['advisor'] = {
  findings: enrichFindings,
  withoutWatermark: ({ settings }) => (settings.time === 'event' ? 'no row leaves it' : undefined),
  // A table of prices holds a version a key, as it should. One that still grows at the end may be keyed by event.
  unboundedState(run, node) {
    const { entries } = run.of(node);
    const [first, last] = run.arrivals;
    const versionsAt = (time: number): number =>
      entries.heldAt(run.frames.upTo(time)).filter((entry) => entries.input.at(entry) === 1).length;
    const held = versionsAt(last - 1);
    if (held < FEWEST_VERSIONS || node.settings.ttl !== undefined) return undefined;
    const gained = held - versionsAt((first + last) / 2);
    if (gained < held / 3) return undefined;
    return {
      severity: 'notice',
      message: `${node.name} keeps the latest version of every key of its table for ever, and the table is still growing: ${count(held, 'version')} at the end, ${count(gained, 'more', 'more')} than halfway.`,
    };
  },
  remedies: {
    'no-matches': otherTime,
    'waiting-rows': otherTime,
    // By processing time no version is too old, so the finding would go with nothing mended.
    'missed-matches': (run, node) => (node.settings.time === 'event' ? [] : otherTime(run, node)),
  },
  waitLonger: () => [],
  sweeps: () => [],
};

export const enrichBehaviour: EnrichBehaviour = {
  operators: enrichOperators,
  explainer: enrichExplainer,
  advisor,
  java: writeEnrich,
  sql: writeTemporalJoin,
};
