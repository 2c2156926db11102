/** A result's fields. `value` is exact, with nested records as JSON; `words` then says them for a reader. */
export interface Said {
  value: string;
  words?: string;
}

/** What a reader outside sees of a result from a processing time on. With no value, it was taken back. */
export interface Version extends Partial<Said> {
  at: number;
}

export function versionAt<Each extends Version>(
  versions: readonly Each[] | undefined,
  time: number,
): Each | undefined {
  return versions?.findLast(({ at }) => at <= time);
}
