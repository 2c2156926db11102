import { finish } from '../base/work';
import { runPipeline } from '../engine/run';
import { inlineLoader } from '../input/inline-loader';
import { BadInput } from '../base/problem';
import { withSettings } from '../schema/edits';
import { emptyPipeline } from '../schema/pipeline';
import { readScript, withScript } from '../sql';

/** A message is [arrival, value], or [arrival, value, partition]. A table with none gets made-up rows. */
export function sqlJob(script, tables = {}) {
  const { problem, tables: read } = readScript(script);
  if (problem) throw new BadInput(problem);
  return read.reduce(
    (pipeline, { name, node }) => {
      const events = tables[name]?.map(([timestamp, value, partition = 0], offset) => ({
        ...value,
        kafka: { timestamp, partition, offset, topic: name },
      }));
      return events ? withSettings(pipeline, node, { events, madeUp: undefined }) : pipeline;
    },
    withScript(emptyPipeline(), script),
  );
}

export function runSql(script, tables) {
  return finish(runPipeline(sqlJob(script, tables), inlineLoader));
}
