import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { BadInput, describeProblem } from '../../shared/base/problem';
import type { Loader } from '../../shared/input/loader';
import type { Pipeline } from '../../shared/schema/pipeline';
import { ENGINES } from '../../shared/schema/run-settings';
import { EventFiles } from '../host/event-files';
import { readPipelineFile } from '../host/pipeline-file';

/** The options that `pipelineCommand` adds. */
export interface Overrides {
  events?: string;
  engine?: string;
}

export interface OpenPipeline {
  pipeline: Pipeline;
  loader: Loader;
  /** Absolute. */
  path: string;
}

/** A command that takes a pipeline file, `--events` and `--engine`. */
export function pipelineCommand(name: string, description: string): Command {
  const engines = Object.keys(ENGINES);
  return new Command(name)
    .description(description)
    .argument('<file>', 'a pipeline file (*.tidemark.json)')
    .option('--events <file>', "an event file to read in place of the first source's rows")
    .addOption(new Option('--engine <name>', "the engine to model, in place of the file's").choices(engines));
}

const files = new EventFiles();

/** Opens `file` for `act`. Bad input met on the way is told with the file's name in front. */
export async function withPipeline<T>(
  file: string,
  overrides: Overrides,
  act: (opened: OpenPipeline) => T | Promise<T>,
): Promise<T> {
  try {
    const path = resolve(file);
    const { pipeline } = await readPipelineFile(path);
    return await act({ pipeline: override(pipeline, overrides), loader: files.loader(path), path });
  } catch (error) {
    if (!(error instanceof BadInput) || error instanceof NamedBadInput) throw error;
    throw new NamedBadInput({ message: describeProblem(error.problem, file) });
  }
}

/** Names its pipeline file already, so an outer `withPipeline` leaves it alone. */
class NamedBadInput extends BadInput {}

function override(pipeline: Pipeline, { events, engine }: Overrides): Pipeline {
  const run = engine === undefined ? pipeline.run : { ...pipeline.run, engine };
  if (events === undefined) return { ...pipeline, run };
  const index = pipeline.nodes.findIndex(({ type }) => type === 'source');
  if (index < 0) throw new BadInput({ message: 'There is no source whose rows --events could replace.' });
  const { events: _inline, generate: _generated, ...source } = pipeline.nodes[index]!;
  return { ...pipeline, run, nodes: pipeline.nodes.with(index, { ...source, file: resolve(events) }) };
}
