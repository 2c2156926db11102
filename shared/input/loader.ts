import type { Spread } from '../base/threads';
import type { Work } from '../base/work';
import type { Events, Table } from './events';
import type { SourceSettings } from './source-settings';

/** Gives a source's rows, and keeps them so that an edit elsewhere rereads nothing. Throws `BadInput`. */
export interface Loader {
  table(source: SourceSettings): Work<Table>;
  events(source: SourceSettings): Work<Events>;
  /** Spreads a task over threads, each with a loader that has the rows which this one has given. */
  spread?: Spread;
}
