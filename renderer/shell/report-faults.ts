import { describeFault } from '../state/faults';
import { tellProblem } from '../ui/Toasts';

/** From now on the user hears of every error and failed promise that nothing else has dealt with. */
export function reportFaults(): void {
  addEventListener('unhandledrejection', ({ reason }) => tellProblem({ message: describeFault(reason) }));
  // The browser's remarks on layout come without an error.
  addEventListener('error', ({ error }) => error && tellProblem({ message: describeFault(error) }));
}
