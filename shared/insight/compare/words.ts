import { roughDuration } from '../../base/duration';
import { count, formatNumber } from '../../base/words';
import { withRunSetting } from '../../schema/edits';
import type { Pipeline } from '../../schema/pipeline';
import { ENGINES } from '../../schema/run-settings';
import type { Comparison, Contender, Score } from './comparison';
import type { ComparedRow } from './line-up';

export const SCORE_HEADINGS = ['Results', 'Dropped', 'Latency', 'Records read', 'Peak state'];

export function scoreTexts({ results, late, latency, recordsRead, peakState }: Score): string[] {
  return [
    formatNumber(results),
    formatNumber(late),
    latency === null ? '–' : roughDuration(latency),
    formatNumber(recordsRead),
    formatNumber(peakState),
  ];
}

export function cellText(cell: ComparedRow['cells'][number]): string {
  return cell
    ? `${cell.words ?? cell.value}${Number.isFinite(cell.latency) ? ` after ${roughDuration(cell.latency)}` : ''}`
    : 'none';
}

export function describeAgreement({
  results,
  differing,
  sides,
}: Pick<Comparison, 'results' | 'differing'> & Partial<Pick<Comparison, 'sides'>>): string {
  if (sides?.filter(({ score }) => score).length === 1) return 'Only one side runs, so nothing is compared.';
  if (results === 0) return 'There is no result to compare.';
  return differing === 0
    ? `They agree on ${results === 1 ? 'the one result' : `all ${formatNumber(results)} results`}.`
    : `They differ on ${formatNumber(differing)} of ${count(results, 'result')}.`;
}

export function onEveryEngine(pipeline: Pipeline): Omit<Contender, 'ticket'>[] {
  return Object.entries(ENGINES).map(([engine, title]) => ({
    title,
    pipeline: withRunSetting(pipeline, ['engine'], engine),
  }));
}
