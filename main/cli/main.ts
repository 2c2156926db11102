#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { BadInput } from '../../shared/base/problem';
import { didYouMean, quote } from '../../shared/base/words';
import { orShortage } from '../../shared/engine/memory';
import { watchMemory } from '../host/memory';
import { COMMANDS } from './commands/index';
import { complain, NamedBadInput } from './output';

const BAD_INPUT = 2;
/** Not 1, which commands use to say that they found something. */
const OWN_FAULT = 70;

const program = new Command('tidemark')
  .description(description)
  .version(version)
  .addHelpText('after', '\nTo start: tidemark check job.sql --table orders=orders.jsonl')
  .enablePositionalOptions()
  .exitOverride()
  .configureOutput({
    outputError: (message) =>
      complain(
        message
          .trim()
          .replace(/^error: /, '')
          .replace('\n(', ' ('),
      ),
  });

/** Only the command asked for is loaded, so that it starts fast. Help and a bare file need them all. */
function commandsFor(first = ''): string[] {
  const names = Object.keys(COMMANDS);
  if (names.includes(first)) return [first];
  if (first === 'help' || !/^\w[\w-]*$/.test(first) || existsSync(first)) return names;
  const hint = didYouMean(first, names) || ' "tidemark --help" lists the commands.';
  throw new BadInput({ message: `${quote(first)} is neither a command nor a file.${hint}` });
}

function reportFault(error: unknown): void {
  console.error("tidemark: This is a fault of Tidemark's own. Please report it.\n", error);
  process.exitCode = OWN_FAULT;
}

// Failed promises come here too. A server goes on, so that its pages can still save.
process.on('uncaughtException', reportFault);
watchMemory();
// Half of V8's default. A command is brief, and gains more from its code being compiled sooner.
setFlagsFromString('--max-inlined-bytecode-size-cumulative=450');

try {
  for (const name of commandsFor(process.argv[2])) {
    const { command } = await COMMANDS[name]!();
    program.addCommand(command.copyInheritedSettings(program), { isDefault: name === 'open' });
  }
  await program.parseAsync();
} catch (thrown) {
  const error = orShortage(thrown);
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else if (error instanceof BadInput) {
    complain(error.message, error instanceof NamedBadInput ? error.excerpt : []);
    process.exitCode = BAD_INPUT;
  } else {
    reportFault(error);
  }
}
