import type { ReactNode } from 'react';

export function EngineMenu(): ReactNode {
  return null;
}
