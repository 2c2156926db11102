import { Command as Palette } from 'cmdk';
import type { ReactNode } from 'react';
import { keysText, type Command } from '../ui/command';
import { Dialog, openDialog } from '../ui/Dialog';

export async function openPalette(commands: readonly Command[]): Promise<void> {
  const offered = commands.filter((command) => command.id !== 'commands' && command.enabled?.() !== false);
  const chosen = await openDialog<Command>((close) => <CommandPalette commands={offered} onChoose={close} />);
  // Only once the dialog has given the focus back, since a command may want to move it.
  if (chosen) setTimeout(() => void chosen.run(), 10);
}

function CommandPalette({
  commands,
  onChoose,
}: {
  commands: readonly Command[];
  onChoose: (command: Command) => void;
}): ReactNode {
  const groups = [...new Set(commands.map((command) => command.group))];
  return (
    <Dialog title="Commands" width={560} className="shell-palette" bare>
      <Palette label="Commands">
        <Palette.Input placeholder="Type a command" />
        <Palette.List>
          <Palette.Empty>No command matches.</Palette.Empty>
          {groups.map((group) => (
            <Palette.Group key={group} heading={group}>
              {commands
                .filter((command) => command.group === group)
                .map((command) => (
                  <Palette.Item
                    key={command.id}
                    className="menu-item"
                    value={`${command.title} ${group}`}
                    onSelect={() => onChoose(command)}
                  >
                    {command.title}
                    {command.keys && <span className="menu-hint">{keysText(command.keys)}</span>}
                  </Palette.Item>
                ))}
            </Palette.Group>
          ))}
        </Palette.List>
      </Palette>
    </Dialog>
  );
}
