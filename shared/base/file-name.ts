/** The last name in a path, of a folder too. Both kinds of separator count, since a pipeline may come from any system. */
export function fileName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? '';
}
