import { list } from '../../shared/base/words';
import type { ImportPreview } from '../../shared/insight/import-preview';
import type { PipelineNode } from '../../shared/schema/pipeline';

/** What a source's job goes on using when its rows are replaced, where the file's guesses differ. */
export interface KeptFields {
  settings: Record<string, unknown>;
  keepsKey: boolean;
  /** Empty if nothing differs. */
  words: string;
}

/** Each setting that names a field, with those that say how to read it. */
const NAMING = [
  { name: 'eventTime', title: 'Event time', along: ['timeFormat', 'timeZone'] },
  { name: 'arrivalTime', title: 'Arrival', along: [] },
  { name: 'partition', title: 'Partition', along: ['partitions'] },
  { name: 'primaryKey', title: 'Primary key', along: ['normalize'] },
];

export const hasRows = (source: PipelineNode): boolean =>
  Boolean(source.file ?? source.generate ?? [source.events].flat()[0]);

/** A field that the job names comes before a guess if the file has it, but not before what the user has `chosen`. */
export function keptFields(
  { source, key }: { source: PipelineNode; key?: string | null },
  preview: ImportPreview,
  chosen: Record<string, unknown>,
): KeptFields {
  const known: unknown[] = [...preview.fields, ...(preview.changes?.around ?? [])];
  const has = (fields: unknown): boolean => [fields].flat().every((field) => known.includes(field));
  const text = (fields: unknown): string => [fields].flat().join(', ');
  const isReadAlike = ['changelog', 'static'].every((name) => !source[name] === !preview.source[name]);
  const kept = NAMING.filter(
    ({ name }) =>
      isReadAlike &&
      !(name in chosen) &&
      has(source[name]) &&
      text(source[name]) !== text(preview.source[name]),
  );
  const names = kept.flatMap(({ name, along }) => [name, ...along]).filter((name) => !(name in chosen));
  const keepsKey =
    !('key' in chosen) && key !== (preview.key ?? null) && (key === null ? hasRows(source) : has(key));
  const parts = [
    ...(keepsKey ? [`Key (${key ?? 'none of these fields'})`] : []),
    ...kept.map(({ name, title }) => `${title} (${text(source[name])})`),
  ];
  return {
    settings: Object.fromEntries(names.map((name) => [name, source[name]])),
    keepsKey,
    words: parts.length > 0 ? list(parts) : '',
  };
}
