import { count } from '../../shared/base/words';
import { crashFault, faultsIn, withCrash, withFaults, type Fault } from '../../shared/insight/faults/faults';
import { overwrite } from '../files/gate';
import { edit, useDocument } from '../state/document';
import { useMoment } from '../state/moment';
import { ask } from '../state/query';
import { settled } from '../state/run';
import { showLower, useView } from '../state/view';
import { pause } from '../transport/playback';
import { crashOptions } from './crash-options';

/** Goes to a frame of the run that follows an edit. */
async function afterRerun(frameOf: () => Promise<number | undefined>): Promise<void> {
  await settled();
  const frame = await frameOf();
  if (frame !== undefined) useView.setState({ frame, mark: undefined });
}

/** A fault comes first in its instant, so to keep what the cursor shows it goes 1 ms later. */
export async function crashHere(): Promise<void> {
  const { moment } = useMoment.getState();
  const options = crashOptions();
  if (!moment || !options) return;
  pause();
  edit((pipeline) => withCrash(pipeline, crashFault(moment.at + 1, options.downFor, options.parallelism)));
  await afterRerun(async () => (await ask('crashes', undefined))?.at(-1)?.frame);
}

/** Makes a crash the pipeline's only one, and shows the harm that it does at a sink. */
export async function replayHarm(sink: string, fault: Fault, frame: number): Promise<void> {
  const own = faultsIn(useDocument.getState().pipeline).length;
  const words =
    own > 0
      ? `This crash took the place of your ${own === 1 ? 'own' : count(own, 'crash', 'crashes')}.`
      : 'Added this crash to the run.';
  overwrite(words, (pipeline) => withFaults(pipeline, [fault]));
  await afterRerun(async () => frame);
  useView.setState({ watched: sink, tab: 'output' });
  showLower('timeline');
}
