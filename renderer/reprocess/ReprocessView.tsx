import type { ReactNode } from 'react';

export function ReprocessView(): ReactNode {
  return null;
}
