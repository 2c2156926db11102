import { BadInput } from '../base/problem';
import { plainText } from '../base/sentence';
import { namingOf } from '../explanation/naming';
import { findingsOf } from '../insight/findings';
import { explain } from '../insight/why';
import { narrate } from '../query/narration';
import { momentOf } from '../query/replay/moment';
import { holdsWindows } from '../schema/graph';
import { ENGINES } from '../schema/run-settings';
import { markOf } from '../trace/mark';
import { runOf } from './pipelines';

const upTo = (length) => Array.from({ length }, (_, index) => index);

/** Why for each record that a node received, then for each of its panes and each window that gave none. */
export function explanationsAt(run, node) {
  const reader = run.of(node);
  const [firings, entries] = holdsWindows(node) ? [reader.firings.length, reader.entries.length] : [0, 0];
  const marks = [
    ...upTo(reader.received.length).map((index) => markOf(reader.reception(index))),
    ...upTo(firings)
      .map((index) => ({ kind: 'pane', node: node.id, record: reader.firing(index).record }))
      .filter(({ record }) => !run.records.isRetraction(record)),
    ...upTo(entries)
      .filter((entry) => reader.isFinal(entry) && !reader.hasFired(entry))
      .map((entry) => ({ kind: 'entry', node: node.id, entry })),
  ];
  return marks.map((mark) => explain(run, { mark, frame: run.frames.last }));
}

/** An explanation's heading, then its figures (=), causes (<) and onward stops (>). */
export function linesOf({ title, verdict, figures, causes, onward }) {
  const figure = ({ name, value, note }) => `${name} ${plainText([value])}${note ? ` (${note})` : ''}`;
  return [
    `${title}. ${plainText(verdict)}`,
    `  = ${figures.map(figure).join(' · ')}`,
    ...causes.map(({ sentence }) => `  < ${plainText(sentence)}`),
    ...onward.map(({ sentence, depth }) => `  ${'>'.repeat(depth + 1)} ${plainText(sentence)}`),
  ];
}

/** The lines that give only a row's times, which its frame has too. */
const ROUTINE = /^ {2}(< At \S+, row .+ reached \S+\.|=( (Event time|Arrived|Got here) [^·]+·?)+)$/;

function linesOfRun(run, node, said) {
  const frames = upTo(run.frames.last + 1).map((frame) => plainText(narrate(run, frame)));
  const quotesFrame = (line) => frames.some((sentence) => line.endsWith(`: ${sentence}`));
  const whys = explanationsAt(run, node).flatMap((why, index) => {
    const isNew = (line) => !said.has(why.title + line) && said.add(why.title + line);
    const [heading, ...details] = linesOf(why);
    const news = details.filter(
      (line) => !quotesFrame(line) && (index === 0 || !ROUTINE.test(line)) && isNew(line),
    );
    return isNew(heading) || news.length > 0 ? [heading, ...news] : [];
  });
  return [
    ...frames.map((sentence, frame) => `${namingOf(run).at(frame)}  ${sentence}`),
    '',
    ...whys,
    `Card: ${momentOf(run, run.frames.last).nodes.get(node.id).lines.join(' · ')}`,
    ...findingsOf(run).map(({ severity, code, message }) => `${severity} ${code}: ${message}`),
  ];
}

/**
 * All that Tidemark says of a pipeline on each engine: the narration, Why and the card of one node, and the
 * findings. A line of Why is left out if it quotes a frame, already stands under the same title, or after
 * the first row gives only times.
 */
export function transcript(title, id, pipeline, engines = Object.keys(ENGINES)) {
  const said = new Set();
  const linesOn = (engine) => {
    try {
      const run = runOf({ ...pipeline, run: { ...pipeline.run, engine } });
      return linesOfRun(run, run.node(id), said);
    } catch (error) {
      if (error instanceof BadInput) return [`Refused: ${error.message}`];
      throw error;
    }
  };
  return engines.map((engine) => `## ${title}, on ${engine}\n\n${linesOn(engine).join('\n')}\n`).join('\n');
}
