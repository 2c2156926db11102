import { Command, InvalidArgumentError } from 'commander';
import { serveUntilStopped } from '../launch/browser';
import { pathToOpen, tableOption } from '../pipeline';

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a whole number up to 65535.');
}

export const command = new Command('serve')
  .description('serve the app on this machine only, and print the address to open')
  .argument('[file]', 'a pipeline file or a Flink SQL script to open')
  .addOption(tableOption())
  .option('--port <number>', 'the port to listen on; otherwise any free one', parsePort)
  .action(async (file: string | undefined, { port = 0, table }: { port?: number; table?: string[] }) => {
    await serveUntilStopped(file && (await pathToOpen(file, table)), port, table);
  });
