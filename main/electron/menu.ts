import type { MenuItemConstructorOptions as Item } from 'electron';
import type { MenuCommand } from '../../shared/protocol/host';

export interface MenuActions {
  command(command: MenuCommand): void;
  open(file: string): void;
}

export function menuTemplate(recentFiles: string[], actions: MenuActions): Item[] {
  const mac = process.platform === 'darwin';
  const line: Item = { type: 'separator' };
  const item = (label: string, command: MenuCommand, accelerator?: string): Item => ({
    id: command,
    label,
    accelerator,
    click: () => actions.command(command),
  });
  // A single & would mark a shortcut letter.
  const recent = recentFiles.map((file) => ({
    label: file.replaceAll('&', '&&'),
    click: () => actions.open(file),
  }));
  const menus: Item[] = [
    {
      label: '&File',
      submenu: [
        item('New', 'new', 'CmdOrCtrl+N'),
        item('Open…', 'open', 'CmdOrCtrl+O'),
        item('Import Events…', 'import', 'CmdOrCtrl+I'),
        item('Import from Kafka…', 'capture'),
        { label: 'Open Recent', enabled: recent.length > 0, submenu: recent },
        line,
        item('Save', 'save', 'CmdOrCtrl+S'),
        item('Save As…', 'save-as', 'CmdOrCtrl+Shift+S'),
        item('Export Mermaid…', 'export-mermaid', 'CmdOrCtrl+E'),
        item('Export Flink SQL…', 'export-sql'),
        item('Export Flink Job…', 'export-flink'),
        item('Verify on Real Flink…', 'verify'),
        line,
        { role: mac ? 'close' : 'quit' },
      ],
    },
    {
      label: '&Edit',
      submenu: [
        // Not the roles, which would never reach the canvas.
        item('Undo', 'undo', 'CmdOrCtrl+Z'),
        item('Redo', 'redo', 'CmdOrCtrl+Shift+Z'),
        line,
        // Without these, their keys do nothing on macOS.
        { role: 'cut' },
        { role: 'copy' },
        { role: 'paste' },
        { role: 'selectAll' },
      ],
    },
    {
      label: '&View',
      submenu: [
        item('Commands…', 'commands', 'CmdOrCtrl+K'),
        item('Tidy Layout', 'tidy'),
        item('Fit to View', 'fit'),
        line,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        line,
        { role: 'toggleDevTools' },
      ],
    },
    { role: 'windowMenu' },
  ];
  return mac ? [{ role: 'appMenu' }, ...menus] : menus;
}
