import type { ComponentType, ReactNode } from 'react';
import { FindingsTab } from '../findings/FindingsTab';
import { StateTab } from '../inspector/StateTab';
import { OutputTab } from '../output/OutputTab';
import { SettingsTab } from '../settings/SettingsTab';
import { MadeUpNote } from '../sql/MadeUp';
import { isStale, useRun } from '../state/run';
import { showTab, useView, type InspectorTab } from '../state/view';
import { INSPECTOR_TABS } from '../ui/panels';
import { TabbedPanel } from '../ui/TabbedPanel';
import { OutOfDate } from '../ui/Text';
import { WhyTab } from '../why/WhyTab';

const TABS: Record<InspectorTab, ComponentType> = {
  settings: SettingsTab,
  state: StateTab,
  why: WhyTab,
  output: OutputTab,
  findings: FindingsTab,
};

/** These go on showing the last run that worked. */
const SHOW_LAST_RUN: readonly InspectorTab[] = ['state', 'why', 'output'];

export function Inspector(): ReactNode {
  const tab = useView((view) => view.tab);
  const stale = useRun((run) => run.shown !== undefined && isStale(run));
  const outdated = stale && SHOW_LAST_RUN.includes(tab);
  const showsRun = stale ? outdated : tab !== 'settings';
  const Content = TABS[tab];
  return (
    <TabbedPanel
      label="Inspector"
      className="shell-inspector"
      titles={INSPECTOR_TABS}
      shown={tab}
      onShow={showTab}
    >
      {outdated && <OutOfDate>This is an earlier run.</OutOfDate>}
      {showsRun && <MadeUpNote advice="This says nothing of your data yet." />}
      <div className="shell-view" data-stale={outdated} data-edits={tab === 'settings'}>
        <Content />
      </div>
    </TabbedPanel>
  );
}
