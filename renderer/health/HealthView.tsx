import type { ReactNode } from 'react';

export function HealthView(): ReactNode {
  return null;
}
