import { describeProblem } from '../../base/problem';
import { causeInWords } from '../../graph/problem-words';
import type { Detector } from '../../explanation/finding';

/** What was noticed while reading the pipeline file. */
export const fileNotices: Detector = (run) =>
  run.graph.notices.map(({ code, node, ...problem }) => ({
    code,
    severity: 'notice',
    node,
    // No form has an unknown field, and the message names it.
    message:
      code === 'unknown-field'
        ? problem.message
        : causeInWords({ ...problem, node, character: undefined }, run.pipeline),
    inFile: describeProblem(problem),
  }));

/** What was noticed while reading the sources' rows. */
export const inputNotes: Detector = (run) =>
  run.sourceNodes.flatMap((node) => {
    const [frame] = run.of(node).received.frame.view();
    return run.sources
      .get(node.index)!
      .notes.map(({ meant: _meant, ...note }) => ({ ...note, node: node.id, frame }));
  });
