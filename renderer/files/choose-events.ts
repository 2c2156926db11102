import { ask } from './ask';
import { chooseFile } from './choose-file';
import type { OtherWay } from './FileDialog';
import { fileName, folderOf } from './paths';

/** As Flink, Spark, Hive, DuckDB and Kafka Connect name them. */
const PART = /^(?:part-|_SUCCESS$|\d{6}_\d|data_\d+\.|.+\+\d+\+\d{10}\.)/;
/** The folders that lie between a table and its parts: `shop=Oslo`, or Flink's `2026-03-14--12`. */
const BUCKETS = /(?:[\\/](?:[^\\/]+=[^\\/]*|[\d-]{10}--\d\d))*[\\/]$/;

/** An event file, or a folder of parts. Not every system's dialog can give a folder, so a part leads to its own. */
export async function chooseEventFile(title: string, otherWay?: OtherWay): Promise<string | undefined> {
  const file = await chooseFile({ mode: 'open', title, extensions: [], orFolder: true }, otherWay);
  if (file === undefined || !PART.test(fileName(file))) return file;
  const folder = folderOf(file).replace(BUCKETS, '');
  const choice = await ask(
    `Read all of ${fileName(folder)}?`,
    `${fileName(file)} looks like one of several parts. Alone, it has only some of the rows.`,
    ['Only this part', 'All parts'],
  );
  return choice && (choice === 'All parts' ? folder : file);
}
