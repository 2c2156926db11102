import { withSetting, withValue } from '../../shared/schema/edits';
import { overwrite } from '../files/gate';
import { edit, type Change } from '../state/document';
import type { Scope } from './scope';

/** Writes the settings of a node, or with none, those of the pipeline itself. */
export function writerFor(node?: string): Scope['write'] {
  return (path, value, loss) => {
    const change: Change = (now) =>
      node === undefined ? withValue(now, path, value) : withSetting(now, node, path, value);
    if (loss) overwrite(loss, change);
    else edit(change);
  };
}
