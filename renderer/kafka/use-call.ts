import { useEffect, useRef, useState } from 'react';
import type { Progress } from '../../shared/base/work';
import type { Outcome, Ticket } from '../../shared/protocol/host';
import { refuseOnFault } from '../state/faults';
import { host, onHost } from '../state/host';
import { newTicket } from '../state/tickets';

interface Call {
  /** Undefined while none is under way. */
  progress: Progress | undefined;
  make: <T>(call: (ticket: Ticket) => Promise<Outcome<T>>) => Promise<Outcome<T>>;
  cancel: () => void;
}

/** One long call to the host at a time. It is cancelled when the component goes. */
export function useCall(): Call {
  const [progress, setProgress] = useState<Progress>();
  const running = useRef<Ticket>(undefined);
  const [cancel] = useState(() => (): void => {
    if (running.current !== undefined) void host.cancel(running.current);
  });
  useEffect(() => cancel, [cancel]);
  const make: Call['make'] = async (call) => {
    cancel();
    const ticket = (running.current = newTicket());
    setProgress({ doing: 'Connecting', done: 0 });
    const stopHearing = onHost('progress', (of, now) => (of === ticket ? setProgress(now) : undefined));
    const outcome = await call(ticket).catch(refuseOnFault);
    stopHearing();
    if (running.current !== ticket) return { status: 'cancelled' };
    running.current = undefined;
    setProgress(undefined);
    return outcome;
  };
  return { progress, make, cancel };
}
