import { list } from '../../base/words';
import { setAsideIn } from '../../engine/support/set-aside';
import { ENGINES } from '../../model/run-settings';
import type { Detector } from './finding';

/** The settings that this engine has no counterpart for. */
export const setAside: Detector = ({ graph }) => {
  const names = setAsideIn(graph).map(({ node, setting }) => (node ? `${setting} of ${node.name}` : setting));
  if (names.length === 0) return [];
  return [
    {
      code: 'set-aside',
      severity: 'notice',
      message: `${ENGINES[graph.run.engine]} has no use for ${list(names)}, so this run set ${names.length > 1 ? 'them' : 'it'} aside.`,
    },
  ];
};
