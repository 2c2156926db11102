import { onHost } from '../state/host';
import { matches, runCommand } from '../ui/command';
import { isDialogOpen } from '../ui/Dialog';
import { COMMANDS } from './commands';

const TYPING = 'input:not([type=checkbox], [type=radio], [type=range]), textarea, select, [contenteditable]';
/** These use plain keys themselves. */
const WIDGETS = '[role=menu], [role=listbox], [role=dialog]';
const PRESSABLE = 'button, summary, a, input:not([type=range])';

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || isDialogOpen()) return;
  const command = COMMANDS.find(
    (each) => each.keys !== undefined && matches(event, each.keys) && each.enabled?.() !== false,
  );
  const target = event.target instanceof Element ? event.target : document.body;
  if (!command) return;
  if (!command.whileTyping && (target.matches(TYPING) || target.closest(WIDGETS))) return;
  // Space presses a button that was reached by keyboard; after a click it plays.
  if (event.key === ' ' && target.matches(PRESSABLE) && target !== clicked?.closest(PRESSABLE)) return;
  event.preventDefault();
  void command.run();
}

let clicked: Element | undefined;

export function listenForCommands(): void {
  addEventListener(
    'pointerdown',
    ({ target }) => (clicked = target instanceof Element ? target : undefined),
    true,
  );
  addEventListener('keydown', onKeyDown);
  // A tab takes the focus by script, so the browser cannot tell that a click needs no ring.
  for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, () => (document.body.dataset.input = type), true);
  onHost('command', (id) => (isDialogOpen() ? undefined : runCommand(id)));
}
