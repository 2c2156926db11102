import type { ReactNode } from 'react';

export function SweepView(): ReactNode {
  return null;
}
