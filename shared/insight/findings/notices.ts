import { describeProblem } from '../../base/problem';
import type { Detector } from './finding';

/** What was noticed while reading the pipeline file. */
export const fileNotices: Detector = (run) =>
  run.graph.notices.map(({ code, node, ...problem }) => ({
    code,
    severity: 'notice',
    node,
    message: describeProblem(problem),
  }));

/** What was noticed while reading the sources' rows. */
export const inputNotes: Detector = (run) =>
  [...run.sources].flatMap(([index, { notes }]) =>
    notes.map((note) => ({ ...note, node: run.graph.nodes[index]!.id })),
  );
