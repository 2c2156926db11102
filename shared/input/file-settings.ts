import { choice, encoding, text } from '../schema/settings';

export const FORMAT_NAMES = {
  csv: 'CSV or TSV',
  json: 'JSON or JSON Lines',
  console: 'A console consumer’s lines',
  parquet: 'Parquet',
  avro: 'Avro container',
};
export type FormatName = keyof typeof FORMAT_NAMES;

/** The value of `rowsIn` by which each object is a row, whatever it holds. */
export const AS_WRITTEN = '.';

const isFile = (source: Readonly<Record<string, unknown>>): boolean => source.file !== undefined;

/** How a file's bytes become rows. */
export const fileSettings = {
  format: choice('Format', 'What the file is, once it is unpacked.', FORMAT_NAMES)
    .optional('as the file shows')
    .when(isFile)
    .advanced(),
  encoding: encoding('Encoding', 'How its text is encoded, such as utf-8, windows-1250 or shift_jis.')
    .optional('as the file shows')
    .when(isFile)
    .advanced(),
  rowsIn: text(
    'Rows field',
    "The field that holds the rows: a list, or a Kafka message's value. With a dot alone, each object is a row as it is written.",
    'the name of a field',
  )
    .optional('as the file shows')
    .when(isFile)
    .advanced(),
  decimalMark: choice('Decimal mark', 'What comes before the fraction of a number in a CSV file.', {
    auto: 'as the file shows',
    point: 'Point (1,234.5)',
    comma: 'Comma (1.234,5)',
  })
    .or('auto')
    .when(isFile)
    .advanced(),
  separator: choice('Separator', 'What stands between the cells of a CSV file.', {
    ',': 'Comma',
    ';': 'Semicolon',
    '\t': 'Tab',
    '|': 'Bar',
  })
    .optional('as the file shows')
    .when(isFile)
    .advanced(),
};

export const FILE_SETTINGS = Object.keys(fileSettings) as (keyof typeof fileSettings)[];
