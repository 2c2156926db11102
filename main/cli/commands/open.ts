import { Command } from 'commander';
import { openInBrowser, serveUntilStopped } from '../launch/browser';
import { openDesktop } from '../launch/desktop';
import { complain } from '../output';
import { pathToOpen, tableOption } from '../pipeline';

export const command = new Command('open')
  .description('open the app; this is what "tidemark [file]" does')
  .argument('[file]', 'a pipeline file or a Flink SQL script to open')
  .addOption(tableOption())
  .option('--browser', 'use a browser, not the desktop window')
  .action(async (file: string | undefined, { browser, table }: { browser?: boolean; table?: string[] }) => {
    const path = file && (await pathToOpen(file, table));
    if (!browser) {
      const obstacle = await openDesktop(path, table);
      if (obstacle === undefined) return;
      complain(`${obstacle} Tidemark opens in a browser instead.`);
    }
    openInBrowser(await serveUntilStopped(path, 0, table));
  });
