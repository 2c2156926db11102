import { DAY, SECOND } from '../../base/duration';
import { ROUND_DURATIONS } from '../../input/profile';
import type { Run } from '../../trace/reader/run';
import { peakStateOf } from '../health/peak-state';
import { tallyOf } from '../what-if/tally';
import type { Needs } from './chooser';

const LARGE_STATE = 1_000_000;

/** What a run says about its needs. Only the user knows the team. */
export function needsOf(run: Run): Needs {
  const {
    nodes,
    run: { engine, every },
  } = run.graph;
  const wait = every ?? (engine === 'batch' ? DAY : (tallyOf(run).latency ?? SECOND));
  return {
    freshness: ROUND_DURATIONS.find((each) => each >= Math.max(wait, 200)) ?? DAY,
    kafkaToKafka:
      [...run.sources.values()].every(({ table }) => table.file?.kafkaClock) &&
      nodes.every(({ settings }) => settings.delivery !== 'webhook'),
    heavyState:
      nodes.some(({ type, time }) => type.inputs === 'sides' && time.domain === 'event') ||
      peakStateOf(run).value >= LARGE_STATE,
    runsSpark: engine === 'spark',
  };
}
