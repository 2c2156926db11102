import type { ReactNode } from 'react';

export function SubtasksView(): ReactNode {
  return null;
}
