import type { Sentence } from '../../base/sentence';
import type { Run } from '../../trace/run';

export function narrate(_run: Run, frame: number): Sentence {
  return [`Frame ${frame}.`];
}
