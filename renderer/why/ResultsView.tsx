import type { ReactNode } from 'react';

export function ResultsView(): ReactNode {
  return null;
}
