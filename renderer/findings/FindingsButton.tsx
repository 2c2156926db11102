import type { ReactNode } from 'react';

export function FindingsButton(): ReactNode {
  return null;
}
