import type { TimeDomain } from './node-type';
import { choice, type Setting } from './settings';

/** Which clock a node goes by. */
export function timeDomain(help: string): Setting<TimeDomain> {
  return choice<TimeDomain>('Time', help, { event: 'Event time', processing: 'Processing time' }).or('event');
}

/** For a summary, which says nothing of the usual clock. */
export const byClock = (time: TimeDomain): string => (time === 'processing' ? ', processing time' : '');
