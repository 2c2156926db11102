import type { Ticket } from '../../shared/protocol/host';

let issued = 0;

export function newTicket(): Ticket {
  return ++issued;
}
