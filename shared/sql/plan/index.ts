import type { TextRange } from '../../base/problem';
import type { Field } from '../../schema/field-type';
import type { Option, Statement } from '../parse/syntax';
import type { Job } from '../resolve';
import type { Table } from '../resolve/table';
import { Rewriter } from '../rewriter';
import { compareReadColumns } from './compared';
import type { Connector } from './connector';
import { Drawing, type Levers } from './drawing';
import { cluesIn } from './made-up';
import { misreadIntervals, notesOn, type ScriptNote } from './notes';
import { jobSettings } from './settings';
import { planSinks } from './sinks';
import { Sources } from './sources';
import { Steps } from './steps';

export interface Plan {
  drawing: Drawing;
  /** Each setting of the run that a script decides, undefined where it leaves the default. */
  run: Record<string, unknown>;
  runLevers: Levers;
  rewriter: Rewriter;
  /** The tables that it reads, by their source nodes. */
  tables: { name: string; node: string; columns: Field[]; definition: Table; connector: Connector }[];
  /** By the id of a source or a sink, its table's options and hints. */
  options: ReadonlyMap<string, readonly Option[]>;
  /** The SETs in force. */
  settings: readonly Option[];
  queries: TextRange[];
  declared: string[];
  notes: ScriptNote[];
}

/** Draws a job as nodes. Throws `BadInput` with the characters at fault. */
export function planJob(job: Job, statements: readonly Statement[], script: string): Plan {
  const { outputs } = job;
  const queries = statements.flatMap((each): TextRange[] =>
    'query' in each && each.query ? [each.query] : [],
  );
  const inForce = outputs.at(-1)!.settings;
  const settings = jobSettings(inForce);
  const drawing = new Drawing(new Set(outputs.map(({ name }) => name)));
  const results = outputs.map(({ relation }) => relation);
  const sources = new Sources(drawing, settings, cluesIn(script, queries, results));
  const sinks = planSinks(outputs, drawing, new Steps(drawing, sources, settings), settings);
  compareReadColumns(sources, results);
  return {
    drawing,
    run: settings.run,
    runLevers: settings.levers,
    rewriter: new Rewriter(script, statements, inForce),
    tables: sources.read.map(({ connector, node }) => ({
      name: connector.table.name,
      node,
      connector,
      definition: connector.table,
      columns: connector.table.columns.map(({ name, type }) => ({ name, type })),
    })),
    options: new Map([
      ...sources.read.map(({ node, connector }) => [node, connector.options] as const),
      ...sinks.map(({ table, options }) => [table.name, options] as const),
    ]),
    settings: inForce,
    queries,
    declared: job.declared,
    notes: [...notesOn(job, settings, sources, sinks), ...misreadIntervals(script), ...drawing.notes],
  };
}
