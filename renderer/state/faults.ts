import { refusal, type Outcome } from '../../shared/protocol/host';

export function describeFault(error: unknown): string {
  const cause = error instanceof Error ? error.message : String(error);
  return `That failed on a fault of Tidemark's own (${cause.replace(/\.$/, '')}). Your pipeline is unharmed.`;
}

/** For a call that a view waits on: it then says what went wrong, and does not wait for ever. */
export function refuseOnFault(error: unknown): Outcome<never> {
  reportError(error);
  return refusal({ message: describeFault(error) });
}
