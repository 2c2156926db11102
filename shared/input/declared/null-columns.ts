import { count, didYouMean, list, quote } from '../../base/words';
import type { FieldType } from '../../schema/field-type';
import type { InputNote } from '../events';
import { UNREAD_METADATA, type DeclaredTable } from './table';

const bare = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

/** The field of the rows that a column's name is a slip for: in another case or style, one level deeper, or misspelt. */
export function meantField(table: DeclaredTable, path: string): string | undefined {
  const paths = table.raw.fields.flatMap((field) =>
    field.split('.').map((_, depth, parts) => parts.slice(0, depth + 1).join('.')),
  );
  const unused = [...new Set(paths)].filter(
    (field) => !table.fields.includes(field) && !/^kafka(\.|$)/.test(field) && field !== path,
  );
  return (
    unused.find((field) => bare(field) === bare(path)) ??
    unused.find((field) => bare(field).endsWith(`.${bare(path)}`)) ??
    unused.find((field) => didYouMean(path, [field]) !== '')
  );
}

/** The outermost of a column and its fields that no row has a value for. */
function emptyPaths(table: DeclaredTable, path: string, type: FieldType): string[] {
  const read = table.reader(path)!;
  let row = 0;
  while (row < table.length && read(row) === null) row++;
  if (row === table.length) return [path];
  return type.kind === 'ROW'
    ? type.fields.flatMap((field) => emptyPaths(table, `${path}.${field.name}`, field.type!))
    : [];
}

function whyNoMetadata(metadata: string): string {
  return UNREAD_METADATA.includes(metadata)
    ? `Tidemark, unlike Flink, does not read a message's ${metadata}`
    : `the rows have no ${metadata} in a Kafka envelope`;
}

/** `whyUnread` tells why a column cannot read the value that a row has. */
export function nullColumns(
  table: DeclaredTable,
  whyUnread: (column: string) => string | undefined,
): InputNote[] {
  const stored = table.length === 0 ? [] : table.columns.filter(({ computed }) => !computed);
  const empty = stored.flatMap(({ name, type, metadata, field }) =>
    emptyPaths(table, name, type).map((path) => {
      const meant = metadata === undefined && !table.raw.reader(path) ? meantField(table, path) : undefined;
      const unread = path === name ? whyUnread(name) : undefined;
      const lacking = path === name ? field === undefined : !table.raw.reader(path);
      const cause =
        (unread && `parse errors are ignored, and ${unread.slice(0, -1)}`) ??
        (metadata !== undefined
          ? whyNoMetadata(metadata)
          : meant
            ? `no row has a field of exactly that name; they have ${quote(meant)}`
            : lacking
              ? 'no row has a field of that name'
              : 'the rows have no value there that it can hold');
      return {
        column: name,
        path,
        meant,
        cause,
        grave:
          unread !== undefined || (metadata === undefined ? lacking : UNREAD_METADATA.includes(metadata)),
      };
    }),
  );
  const [first, ...rest] = empty.toSorted(
    (a, b) => Number(b.grave) - Number(a.grave) || Number(!a.meant) - Number(!b.meant),
  );
  if (!first) return [];
  const others = rest.map(({ path, meant }) => (meant ? `${path} (the rows have ${quote(meant)})` : path));
  const also = rest.length > 0 ? ` So ${rest.length > 1 ? 'are' : 'is'} ${list(others, 'and', 5)}.` : '';
  return [
    {
      code: 'null-column',
      column: first.column,
      severity: first.grave ? 'warning' : 'notice',
      message: `The column ${first.path} is NULL in ${table.length > 1 ? `all ${count(table.length, 'row')}` : 'the only row'}, since ${first.cause}.${also}`,
      meant: empty.flatMap(({ path, meant }) => (meant ? { column: path, field: meant } : [])),
    },
  ];
}
