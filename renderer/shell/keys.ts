import { onHost } from '../state/host';
import { matches, runCommand, type Command } from '../ui/command';
import { isDialogOpen, isEditingInDialog } from '../ui/Dialog';
import { COMMANDS } from './commands';

const TYPING = 'input:not([type=checkbox], [type=radio], [type=range]), textarea, [contenteditable]';
/** These use every plain key themselves. */
const WIDGETS = '[role=menu], [role=listbox], [role=dialog]';
/** These use some plain keys when they were reached by keyboard. After a click, the replay has those. */
const CONTROLS = 'button, summary, a, select, [role=separator], input:not([type=range])';
const REPLAY_KEYS = [' ', 'ArrowLeft', 'ArrowRight', 'Home', 'End'];

let lastInput: 'pointerdown' | 'keydown' = 'keydown';
let focusedByPointer = false;

function isAvailable(command: Command): boolean {
  return (
    (!isDialogOpen() || (isEditingInDialog() && !!command.whileEditing)) && command.enabled?.() !== false
  );
}

function commandFor(event: KeyboardEvent): Command | undefined {
  return COMMANDS.find(
    (each) => [each.keys, each.otherKeys].some((keys) => keys && matches(event, keys)) && isAvailable(each),
  );
}

const targetOf = ({ target }: Event): Element => (target instanceof Element ? target : document.body);

function run(command: Command | undefined, event: KeyboardEvent): void {
  if (!command) return;
  event.preventDefault();
  event.stopPropagation();
  void command.run();
}

/** Before the control sees the key. */
function driveReplay(event: KeyboardEvent): void {
  const target = targetOf(event);
  const isFree = target.matches(CONTROLS) && !target.matches(TYPING) && !target.closest(WIDGETS);
  if (focusedByPointer && isFree && REPLAY_KEYS.includes(event.key)) run(commandFor(event), event);
}

function isTakenBy(target: Element, { key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  if (target.matches(TYPING)) return true;
  if (ctrlKey || metaKey) return false;
  return target.matches('select') || !!target.closest(WIDGETS) || (key === ' ' && target.matches(CONTROLS));
}

function onKeyDown(event: KeyboardEvent): void {
  const command = event.defaultPrevented ? undefined : commandFor(event);
  if (command?.whileTyping || !isTakenBy(targetOf(event), event)) run(command, event);
}

export function listenForCommands(): void {
  for (const type of ['pointerdown', 'keydown'] as const) {
    // A tab takes the focus by script, so the browser cannot tell that a click needs no ring.
    addEventListener(type, () => (document.body.dataset.input = lastInput = type), true);
  }
  for (const type of ['pointerdown', 'focusin'])
    addEventListener(type, () => (focusedByPointer = lastInput === 'pointerdown'), true);
  addEventListener('keydown', driveReplay, true);
  addEventListener('keydown', onKeyDown);
  onHost('command', (id) => {
    if (COMMANDS.some((command) => command.id === id && isAvailable(command))) runCommand(id);
  });
}
