import type { ReactNode } from 'react';

export function CheckpointView(): ReactNode {
  return null;
}
