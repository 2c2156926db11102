import { TEXT_FORMATS, type Formats } from '../../shared/input/formats/read-table';

/** In the order in which they are tried. CSV fits any file, and is last. */
export const FORMATS: Formats = { ...TEXT_FORMATS };
