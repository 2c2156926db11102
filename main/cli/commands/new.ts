import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { Command } from 'commander';
import { BadInput } from '../../../shared/base/problem';
import { finish } from '../../../shared/base/work';
import { previewImport } from '../../../shared/insight/import-preview';
import { serialisePipeline } from '../../../shared/graph/file';
import { checkPipeline } from '../../../shared/graph/check';
import { writeAtomically } from '../../host/disk';
import { EventFiles } from '../../host/event-files';
import { complain, write } from '../output';

interface Options {
  out?: string;
  key?: string;
}

/** Every other option is the source setting of the same name. */
export const command = new Command('new')
  .description('guess a pipeline from an event file, and print it')
  .argument('<events>', 'CSV, TSV, JSON Lines, a JSON array or a Kafka dump, gzipped or not')
  .option('--out <file>', 'write it to this new file')
  .option('--event-time <field>', 'in place of the guess')
  .option('--arrival-time <field>', 'in place of the guess')
  .option('--partition <field>', 'in place of the guess')
  .option('--key <field>', 'in place of the guess')
  .option('--time-format <format>', 'such as seconds, day-first or month-first')
  .option('--time-zone <zone>', 'the zone of times that name none')
  .option('--skip-unreadable', 'count unreadable rows and go on')
  .action(async (events: string, { out, key, ...source }: Options) => {
    if (out !== undefined && existsSync(out))
      throw new BadInput({
        file: out,
        message: 'This file exists. Choose another name, or remove it first.',
      });
    // What is printed may be saved anywhere, so it names the events by their whole path.
    const file = out === undefined ? resolve(events) : relative(dirname(resolve(out)), resolve(events));
    const loader = new EventFiles().loader(resolve(out ?? 'pipeline'));
    const { pipeline, problem, fields, notes } = finish(
      previewImport({ loader }, { source: { file, ...source }, key }),
    );
    if (!pipeline) throw new BadInput({ file, ...problem! });
    const { problems } = checkPipeline(pipeline, new Map([[pipeline.nodes[0]!.id, fields]]));
    if (problems[0]) throw new BadInput({ file, message: problems[0].message });
    for (const note of notes) complain(note);
    await (out === undefined
      ? write([serialisePipeline(pipeline)])
      : writeAtomically(out, serialisePipeline(pipeline)));
  });
