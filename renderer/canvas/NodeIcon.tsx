import {
  ArrowDownToLine,
  ArrowRightLeft,
  Blend,
  Box,
  Brackets,
  ClockArrowDown,
  Columns3,
  CopyMinus,
  createLucideIcon,
  Database,
  Funnel,
  KeyRound,
  ListChecks,
  ListEnd,
  ListTree,
  Merge,
  Parentheses,
  Sigma,
  TableProperties,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';

import type { KnownType } from '../../shared/nodes/types';

const Staircase = createLucideIcon('staircase', [['path', { d: 'M3 19h6v-7h6V5h6', key: 'steps' }]]);

const ICONS: Readonly<Record<KnownType['name'], LucideIcon>> = {
  source: Database,
  watermark: Staircase,
  filter: Funnel,
  map: ArrowRightLeft,
  keyBy: KeyRound,
  union: Merge,
  window: Columns3,
  join: Blend,
  enrich: TableProperties,
  trailing: ListEnd,
  dedupe: CopyMinus,
  select: ListChecks,
  unnest: ListTree,
  assignWindows: Brackets,
  assignSessions: Parentheses,
  over: Sigma,
  sort: ClockArrowDown,
  sink: ArrowDownToLine,
};

export function NodeIcon({ type }: { type: string }): ReactNode {
  const Icon = Object.hasOwn(ICONS, type) ? ICONS[type as KnownType['name']] : Box;
  return <Icon aria-hidden />;
}
