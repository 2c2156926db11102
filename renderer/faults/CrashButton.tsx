import type { ReactNode } from 'react';

export function CrashButton(): ReactNode {
  return null;
}
