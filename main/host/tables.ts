import { BadInput } from '../../shared/base/problem';
import { didYouMean, list, quote } from '../../shared/base/words';
import { withTableFile } from '../../shared/graph/source-files';
import type { Pipeline, PipelineNode } from '../../shared/schema/pipeline';
import { givenFile } from '../input/files';

/** `NAME=FILE`, as `--table` takes it, with the file's whole path. */
export function tableFile(binding: string): string | undefined {
  const [, name, file] = /^([^=]+)=(.+)$/s.exec(binding) ?? [];
  return name && `${name}=${givenFile(file!)}`;
}

const sourcesOf = ({ nodes }: Pipeline): PipelineNode[] => nodes.filter(({ type }) => type === 'source');

/** The table that each source reads. In a drawn pipeline, a source's id is its name. */
export function tablesOf(pipeline: Pipeline): string[] {
  return sourcesOf(pipeline).map(({ id, table }) => (typeof table === 'string' ? table : id));
}

/** Gives tables their files. `spare` are names that it need not read. */
export function withTables(
  pipeline: Pipeline,
  bindings: readonly string[],
  isSpare: (name: string) => boolean,
): Pipeline {
  const [sources, names] = [sourcesOf(pipeline), tablesOf(pipeline)];
  const given = new Set<string>();
  return bindings.reduce((bound, binding) => {
    const name = binding.slice(0, binding.indexOf('='));
    if (given.has(name)) throw new BadInput({ message: `--table gives ${quote(name)} two files. Keep one.` });
    given.add(name);
    const source = sources[names.indexOf(name)];
    if (source) return withTableFile(bound, source.id, binding.slice(name.length + 1));
    if (isSpare(name)) return bound;
    const hint = didYouMean(name, names) || ` It reads ${list([...new Set(names)].map(quote), 'and', 8)}.`;
    throw new BadInput({ message: `--table names ${quote(name)}, but the job reads no such table.${hint}` });
  }, pipeline);
}
