import type { ComponentType, ReactNode } from 'react';
import { FindingsTab } from '../findings/FindingsTab';
import { StateTab } from '../inspector/StateTab';
import { OutputTab } from '../output/OutputTab';
import { SettingsTab } from '../settings/SettingsTab';
import { showTab, useView, type InspectorTab } from '../state/view';
import { INSPECTOR_TABS } from '../ui/panels';
import { TabbedPanel } from '../ui/TabbedPanel';
import { WhyTab } from '../why/WhyTab';

const TABS: Record<InspectorTab, ComponentType> = {
  settings: SettingsTab,
  state: StateTab,
  why: WhyTab,
  output: OutputTab,
  findings: FindingsTab,
};

export function Inspector(): ReactNode {
  const tab = useView((view) => view.tab);
  const Content = TABS[tab];
  return (
    <TabbedPanel
      label="Inspector"
      className="shell-inspector"
      titles={INSPECTOR_TABS}
      shown={tab}
      onShow={showTab}
    >
      <Content />
    </TabbedPanel>
  );
}
