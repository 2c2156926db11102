import type { ReactNode } from 'react';

export function FileMenu(): ReactNode {
  return null;
}
