export const MEGABYTE = 2 ** 20;

/** What a source may hold. Past one of these comes a refusal; docs/data.md lists them. */
export const LIMITS = {
  fileBytes: 2048 * MEGABYTE,
  /** A packed file is unpacked in memory. */
  unpackedBytes: 1024 * MEGABYTE,
  /** How many times its own size a packed file may grow, once it is past `smallUnpackedBytes`. */
  expansion: 200,
  smallUnpackedBytes: 64 * MEGABYTE,
  /** One line, or one row that spans lines. */
  rowBytes: 4 * MEGABYTE,
  /** A JSON file that is one object around its rows is parsed whole. */
  objectBytes: 256 * MEGABYTE,
  nesting: 64,
  fields: 2000,
  /** The files and folders within a folder. */
  parts: 20_000,
  rows: 50_000_000,
  /** Rows times fields. A cell takes nine bytes. */
  cells: 300_000_000,
  tombstones: 5_000_000,
  partitions: 4096,
  generatedRows: 10_000_000,
} as const;

/** Rows handled between two reports of progress. */
export const ROWS_PER_STEP = 16_384;
