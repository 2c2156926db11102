import type { ReactNode } from 'react';

export function WhyTab(): ReactNode {
  return null;
}
