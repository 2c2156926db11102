import type { Command } from 'commander';

/** In the order that `--help` lists them. */
export const COMMANDS: Record<string, () => Promise<{ command: Command }>> = {
  open: () => import('./open'),
  run: () => import('./run'),
  check: () => import('./check'),
  new: () => import('./new'),
  capture: () => import('./capture'),
  why: () => import('./why'),
  sweep: () => import('./sweep'),
  'crash-test': () => import('./crash-test'),
  compare: () => import('./compare'),
  reprocess: () => import('./reprocess'),
  export: () => import('./export'),
  verify: () => import('./verify'),
  serve: () => import('./serve'),
};
