import { Command } from 'commander';
import { openInBrowser, serveUntilStopped } from '../launch/browser';
import { openDesktop } from '../launch/desktop';
import { complain } from '../output';
import { withPipeline } from '../pipeline';

export const command = new Command('open')
  .description('open the app; this is what "tidemark [file]" does')
  .argument('[file]', 'a pipeline file to open')
  .option('--browser', 'use a browser, not the desktop window')
  .action(async (file: string | undefined, { browser }: { browser?: boolean }) => {
    const path = file && (await withPipeline(file, {}, (opened) => opened.path));
    if (!browser) {
      const obstacle = await openDesktop(path);
      if (obstacle === undefined) return;
      complain(`${obstacle} Tidemark opens in a browser instead.`);
    }
    openInBrowser(await serveUntilStopped(path, 0));
  });
