import { Command, InvalidArgumentError } from 'commander';
import { serveUntilStopped } from '../launch/browser';
import { withPipeline } from '../pipeline';

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a whole number up to 65535.');
}

export const command = new Command('serve')
  .description('serve the app on this machine only, and print the address to open')
  .argument('[file]', 'a pipeline file to open')
  .option('--port <number>', 'the port to listen on; otherwise any free one', parsePort)
  .action(async (file: string | undefined, { port = 0 }: { port?: number }) => {
    await serveUntilStopped(file && (await withPipeline(file, {}, ({ path }) => path)), port);
  });
