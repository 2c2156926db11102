import { MEGABYTE } from './limits';

/** From this size a file takes long enough to read that its first rows are shown meanwhile. */
export const LARGE_BYTES = 4 * MEGABYTE;
/** Those rows lie within this much of its start. */
export const HEAD_BYTES = MEGABYTE;
