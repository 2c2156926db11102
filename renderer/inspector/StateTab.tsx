import type { ReactNode } from 'react';

export function StateTab(): ReactNode {
  return null;
}
