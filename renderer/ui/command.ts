/** Something that the user can ask for: from the command palette, by its keys, or from a native menu. */
export interface Command {
  /** A native menu's `MenuCommand` runs the command with that id. */
  id: string;
  title: string;
  /** Its heading in the palette. Those of `Export` also make up the Export menu. */
  group: 'File' | 'Edit' | 'Canvas' | 'Replay' | 'Analyse' | 'Export' | 'View' | 'Learn';
  /** Such as `Mod+Shift+S`, `Space` or `Shift+ArrowRight`. Mod is Ctrl, or Command on a Mac. */
  keys?: string;
  /** Keys that people bring from other programs. */
  otherKeys?: string;
  /** Whether its keys work while the user types in a field. */
  whileTyping?: boolean;
  /** Whether it works from within a dialog that edits the document. */
  whileEditing?: boolean;
  enabled?(): boolean;
  /** Why it is not enabled, where the user could not guess. A menu shows it. */
  whyNot?(): string | undefined;
  run(): unknown;
}

const MAC = /Mac/.test(navigator.userAgent);

const SIGNS: Readonly<Record<string, string>> = {
  Mod: MAC ? '⌘' : 'Ctrl',
  Alt: MAC ? '⌥' : 'Alt',
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
};

/** A Mac's delete key is Backspace. */
const ALIASES: Readonly<Record<string, string>> = { ' ': 'Space', Backspace: 'Delete' };

export function keysText(keys: string): string {
  return keys
    .split('+')
    .map((key) => SIGNS[key] ?? key)
    .join(' ');
}

export function matches(event: KeyboardEvent, keys: string): boolean {
  const parts = keys.split('+');
  const key = parts.at(-1)!;
  // Some keyboards need Shift to type a sign at all.
  const isSign = /^\W$/.test(key);
  return (
    (ALIASES[event.key] ?? event.key).toLowerCase() === key.toLowerCase() &&
    (event.ctrlKey || event.metaKey) === parts.includes('Mod') &&
    event.altKey === parts.includes('Alt') &&
    (isSign || event.shiftKey === parts.includes('Shift'))
  );
}

let registered: readonly Command[] = [];

/** Lets any part run a command by its id, without importing the part that has it. */
export function register(commands: readonly Command[]): void {
  registered = commands;
}

export function runCommand(id: string): void {
  const command = registered.find((each) => each.id === id);
  if (command && command.enabled?.() !== false) void command.run();
}
