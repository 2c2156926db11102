// The package loads its build of libzstd only by a promise, and does not export the build itself.
import libzstdBase64 from '../../node_modules/zstandard-wasm/zstd/zstd.speed.js';

export { default as AdmZip } from 'adm-zip';
export { default as avsc } from 'avsc';
export { default as avscUtils } from 'avsc/lib/utils.js';
export { parquetMetadata, parquetSchema, snappyUncompress } from 'hyparquet';
export { decompressLz4, decompressLz4Raw } from 'hyparquet-compressors';
export { assembleColumn } from 'hyparquet/src/assemble.js';
export { parquetHeader, readColumn } from 'hyparquet/src/column.js';
export { DEFAULT_PARSERS, parseFloat16 } from 'hyparquet/src/convert.js';
export { getTreePath } from 'hyparquet/src/schema.js';
export { readVarInt } from 'hyparquet/src/thrift.js';
export { flatten } from 'hyparquet/src/utils.js';

export const libzstd = new WebAssembly.Module(Buffer.from(libzstdBase64, 'base64'));
