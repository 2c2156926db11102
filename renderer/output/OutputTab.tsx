import type { ReactNode } from 'react';

export function OutputTab(): ReactNode {
  return null;
}
