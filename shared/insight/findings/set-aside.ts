import { list } from '../../base/words';
import { setAsideNames } from '../../engine/set-aside';
import { ENGINES } from '../../schema/run-settings';
import type { Detector } from '../../explanation/finding';

/** The settings that this engine has no counterpart for. */
export const setAside: Detector = ({ graph }) => {
  const { onScreen, inFile } = setAsideNames(graph);
  if (onScreen.length === 0) return [];
  const about = (names: string[]): string =>
    `${ENGINES[graph.run.engine]} has no use for ${list(names)}, so this run set ${names.length > 1 ? 'them' : 'it'} aside.`;
  return [{ code: 'set-aside', severity: 'notice', message: about(onScreen), inFile: about(inFile) }];
};
