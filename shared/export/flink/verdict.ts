import { count, formatNumber } from '../../base/words';

/** How far real Flink agrees with the replay. */
export interface Agreement {
  /** Flink's version. */
  flink: string;
  /** The replay's writes, and how many of them Flink made too, at the same instant. */
  results: number;
  agreed: number;
  /** Flink's writes that the replay lacks. */
  surplus: number;
  /** The earliest. */
  difference?: { sink: string; frame: number; message: string };
  notes: string[];
}

export function describeVerdict({ flink, results, agreed, surplus }: Agreement): string {
  return `Flink ${flink.split('.').slice(0, 2).join('.')} agrees on ${formatNumber(agreed)} of ${count(results, 'result')}${surplus > 0 ? `, and writes ${formatNumber(surplus)} that the replay does not` : ''}.`;
}
