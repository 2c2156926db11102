import { TEXT_FORMATS, type Formats } from '../../shared/input/formats/read-table';
import { avro } from './avro';
import { parquet } from './parquet';

/** In the order in which they are tried. CSV fits any file, and is last. */
export const FORMATS: Formats = { parquet, avro, ...TEXT_FORMATS };
