import type { MenuCommand } from '../../shared/protocol/host';
import { onHost } from '../state/host';
import { matches, type Command } from '../ui/command';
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

/** A field that edits the document shares its Undo. Any other has a history of its own. */
function sharesUndo({ id }: Command, field: Element): boolean {
  return ['undo', 'redo'].includes(id) && (isEditingInDialog() || !!field.closest('[data-edits=true]'));
}

function onKeyDown(event: KeyboardEvent): void {
  const command = event.defaultPrevented ? undefined : commandFor(event);
  const target = targetOf(event);
  if (command && (command.whileTyping || sharesUndo(command, target) || !isTakenBy(target, event)))
    run(command, event);
}

/** The native menu takes the keys for undo and redo, also from a field. */
function onMenu(id: MenuCommand): void {
  const command = COMMANDS.find((each) => each.id === id)!;
  const field = document.activeElement?.closest(TYPING);
  if (field && (id === 'undo' || id === 'redo') && !sharesUndo(command, field)) document.execCommand(id);
  else if (isAvailable(command)) void command.run();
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
  onHost('command', onMenu);
}
