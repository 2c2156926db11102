/** Only the host can tell how much memory is left. It says which limit is all but reached, as in "its heap of 2 GB". */
export const memory: { shortage: () => string | undefined } = { shortage: () => undefined };

export const outOfMemory = (limit: string): string =>
  `This needs more memory than Tidemark has here: ${limit}. Use fewer rows or keys, or give it more.`;
