import { inspect } from 'node:util';
import { dialog } from 'electron';

const shown = new Set<string>();

/** Tells the user of a fault of Tidemark's own. One that repeats is shown once, so that they can still save. */
export function reportFault(error: unknown): void {
  const text = inspect(error);
  console.error(text);
  if (shown.has(text)) return;
  shown.add(text);
  dialog.showErrorBox(
    "This is a fault of Tidemark's own",
    `Save your work, and please report it.\n\n${text}`,
  );
}
