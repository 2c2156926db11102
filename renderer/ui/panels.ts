import type { InspectorTab, LowerView } from '../state/view';

export const INSPECTOR_TABS: Record<InspectorTab, string> = {
  settings: 'Settings',
  state: 'State',
  why: 'Why',
  output: 'Output',
  findings: 'Findings',
};

export const LOWER_VIEWS: Record<LowerView, string> = {
  timeline: 'Timeline',
  results: 'Results',
  health: 'Health',
  subtasks: 'Subtasks',
  sweep: 'Sweep',
  compare: 'Compare',
  reprocess: 'Reprocess',
};

export function entriesOf<Name extends string>(titles: Record<Name, string>): [Name, string][] {
  return Object.entries(titles) as [Name, string][];
}
