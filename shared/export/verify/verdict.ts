import { count, formatNumber } from '../../base/words';
import type { Comparison } from '../compare/agreement';

/** How far real Flink agrees with the replay. */
export interface Agreement extends Comparison {
  /** Flink's version. */
  flink: string;
  /** Why a script's job did not run to its end, on each side where it did not. */
  failure?: { flink?: string; replay?: string; isRefusal?: boolean; frame?: number };
  notes: string[];
}

export const isAgreed = ({ difference, failure }: Agreement): boolean => !difference && !failure;

function outcomeOf({ results, agreed, surplus, doubt, failure }: Agreement): string {
  if (failure?.isRefusal) return `refuses the script, which Tidemark takes`;
  if (failure?.flink && failure.replay) return 'fails the job, and so does the replay';
  if (failure)
    return failure.flink ? 'fails the job, but the replay does not' : 'runs the job, but the replay fails it';
  if (results + surplus === 0)
    return 'writes nothing, and neither does the replay, so no result was compared';
  const more = surplus > 0 ? `, and writes ${formatNumber(surplus)} that the replay does not` : '';
  const tally = `agrees on ${formatNumber(agreed)} of ${count(results, 'result')}${more}`;
  return doubt ? `${tally}. Tidemark cannot tell whether that is a fault` : tally;
}

export function describeVerdict(agreement: Agreement): string {
  return `Flink ${agreement.flink.split('.').slice(0, 2).join('.')} ${outcomeOf(agreement)}.`;
}

/** What went wrong, if anything did. */
export function detailsOf({ difference, doubt, failure }: Agreement): string[] {
  return [failure?.flink, failure?.replay, difference?.message, doubt].filter((line) => line !== undefined);
}
