// What both Node and browsers provide. Nothing else of either is visible in this folder.
declare function structuredClone<T>(value: T): T;

/** The bundler's, for files that are built in. */
interface ImportMeta {
  glob<Content>(
    patterns: string[],
    options: { eager: true; query: string; import: string },
  ): Record<string, Content>;
}
