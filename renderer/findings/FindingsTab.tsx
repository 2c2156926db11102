import type { ReactNode } from 'react';

export function FindingsTab(): ReactNode {
  return null;
}
