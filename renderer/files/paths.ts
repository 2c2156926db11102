// The page cannot ask which system the host runs on, so both kinds of separator count.

export { fileName } from '../../shared/base/file-name';

/** With its last separator; empty for a bare name. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

export function isAbsolute(path: string): boolean {
  return /^(?:[\\/]|~(?:$|[\\/])|[a-z]:[\\/])/i.test(path);
}

export function within(folder: { path: string; separator: string }, name: string): string {
  return folder.path + (folder.path.endsWith(folder.separator) ? '' : folder.separator) + name;
}

export function hasExtension(name: string, extensions: readonly string[]): boolean {
  return extensions.length === 0 || extensions.some((ending) => name.toLowerCase().endsWith(`.${ending}`));
}

/** A pipeline's name as the start of a file name: "Card fraud" gives "card-fraud". */
export function fileStem(name: string | undefined): string {
  const words = name?.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
  return words ? Array.from(words.join('-')).slice(0, 60).join('') : 'pipeline';
}

/** What follows that folder, which is nothing if the path ends in a separator. */
export function typedName(path: string): string {
  return path.slice(folderOf(path).length);
}
