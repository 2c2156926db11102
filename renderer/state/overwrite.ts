import type { Pipeline } from '../../shared/model/pipeline';
import { tell } from '../ui/Toasts';
import { edit } from './document';

/** An edit that throws some of the user's work away, and says so. */
export function overwrite(words: string, change: (pipeline: Pipeline) => Pipeline): void {
  edit(change);
  tell(words);
}
