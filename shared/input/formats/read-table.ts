import { quote } from '../../base/words';
import { asPart, type Work } from '../../base/work';
import type { Table } from '../events';
import { FORMAT_NAMES, type FormatName } from '../file-settings';
import type { SourceSettings } from '../source-settings';
import { decode } from '../table/text';
import { csv } from './csv';
import { badFile, readingProgress, type ByteSource, type Format } from './format';
import { Head } from './head';
import { json } from './json';
import { consoleLines } from './kafka/console';
import { BINARY, DUMP_AS_JSON } from './kafka/messages';
import { settleNotFinite } from './not-finite';
import { TableBuilder } from './table-builder';

/** In the order in which they are tried. */
export type Formats = Partial<Record<FormatName, Format>>;

export const TEXT_FORMATS = { console: consoleLines, json, csv } satisfies Formats;

/** By the bytes that they start with. */
const OTHER_FORMATS: [start: RegExp, message: string][] = [
  // oxlint-disable no-control-regex
  [/^\xd0\xcf\x11\xe0/, 'This is a spreadsheet. Save the sheet as CSV.'],
  [/^BZh\d1AY/, 'This file is packed with bzip2. Unpack it first, or pack it with gzip or zstd.'],
  [/^\xfd7zXZ/, 'This file is packed with xz. Unpack it first, or pack it with gzip or zstd.'],
  [/^\x04\x22\x4d\x18/, 'This file is packed with lz4. Unpack it first, or pack it with gzip or zstd.'],
  [/^ORC[\x00-\x1f\x80-\xff]/, 'This is an ORC file. Export its rows as Parquet, CSV or JSON Lines.'],
  [/^ARROW1\x00/, 'This is an Arrow file. Export its rows as Parquet, CSV or JSON Lines.'],
  // oxlint-enable no-control-regex
];

function isBinary(text: string): boolean {
  // NULs at the end of a cell are padding.
  // oxlint-disable-next-line no-control-regex
  return text.replace(/\x00+(?=[,;|\t"\r\n])/g, '').split(BINARY).length > 1 + text.length / 50;
}

/** Undefined for a file with nothing in it. */
function formatOf(source: ByteSource, settings: SourceSettings, formats: Formats): FormatName | undefined {
  const head = new Head(source, settings.encoding);
  if (source.size < 1024 && !/\S/.test(head.text)) return undefined;
  if (settings.format) return settings.format;
  const other = OTHER_FORMATS.find(([magic]) => magic.test(head.start));
  if (other) throw badFile(source, other[1]);
  if (/^ustar(?:.00| {2})/.test(decode(source.slice(257, 265))))
    throw badFile(source, 'This is a tar archive. Unpack it, and choose its folder.');
  const name = (Object.keys(formats) as FormatName[]).find((each) => formats[each]!.fits(head))!;
  if (name === 'csv' && isBinary(head.text.slice(0, 1024)))
    throw badFile(
      source,
      `This file is binary, and neither Parquet nor an Avro container. Is it a topic's Avro or Protobuf messages? ${DUMP_AS_JSON}`,
    );
  return name;
}

/** A folder or an archive. Each of its files is opened when its turn comes, and may hold others. */
export interface Parts {
  name: string;
  files: readonly (() => ByteSource | Parts)[];
}

/** Reads an event file, or the parts of one in turn. */
export function* readTable(
  file: ByteSource | Parts,
  settings: SourceSettings,
  formats: Formats = TEXT_FORMATS,
): Work<Table> {
  const builder = new TableBuilder(file.name);
  const { doing } = readingProgress(file, 0);
  let first: { part: string; name: FormatName } | undefined;

  function* read(part: ByteSource | Parts): Work<void> {
    if ('files' in part) {
      for (const [index, open] of part.files.entries())
        yield* asPart(read(open()), doing, index, part.files.length);
      return;
    }
    const name = formatOf(part, settings, formats);
    if (name === undefined) return;
    first ??= { part: builder.nameOfPart(part), name };
    if (name !== first.name)
      throw badFile(
        file,
        `Its parts are of different formats: ${quote(first.part)} is ${FORMAT_NAMES[first.name]}, and ${quote(builder.nameOfPart(part))} is ${FORMAT_NAMES[name]}. Keep only the parts there, or choose one file.`,
      );
    yield* formats[name]!.read(part, builder, settings);
  }

  yield* read(file);
  if (!first) throw badFile(file, 'The file is empty.');
  yield* formats[first.name]!.finish?.(builder, settings) ?? [];
  const { facts, columns } = builder;
  const keeps = settings.columns !== undefined;
  if ((facts.isDecoded ?? facts.partitions) && settleNotFinite(columns.root, keeps))
    facts.keepsNotFinite = keeps;
  return builder.finish();
}
