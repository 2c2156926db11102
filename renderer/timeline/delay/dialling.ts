import { create } from 'zustand';
import { formatDuration } from '../../../shared/base/duration';
import { ROUND_DURATIONS } from '../../../shared/input/profile';
import type { JobResult } from '../../../shared/protocol/jobs';
import type { Dial } from '../../../shared/query/timeline/lag';
import { withSetting } from '../../../shared/schema/edits';
import { overwrite } from '../../files/gate';
import { useDocument, type Change } from '../../state/document';
import { ask, startJob } from '../../state/query';
import { hasFreshRun, settled } from '../../state/run';
import { cancelOnEscape } from '../../ui/escape';
import { tell } from '../../ui/Toasts';

type Drops = JobResult<'drops'>;

/** A delay that the user is trying. The document gets it only when they let go. */
interface Dialling {
  dial: Dial;
  delay: number;
  /** What a run with that delay drops, or why it cannot run. Neither while it runs. */
  drops?: Drops;
  refusal?: string;
}

export const useDialling = create<{ dialling?: Dialling }>(() => ({}));

/** To about a tenth of itself, which is a few pixels on a log scale. */
function rounded(delay: number): number {
  const step = ROUND_DURATIONS.findLast((each) => each <= delay / 10) || 1;
  return Math.max(0, Math.round(delay / step) * step);
}

const setting =
  ({ node }: Dial, delay: number): Change =>
  (pipeline) =>
    withSetting(pipeline, node, ['delay'], formatDuration(delay));

/** The watermark's line on its way. Each delay that it passes is run on all the rows, so the count is the engine's. */
export class DelayDrag {
  readonly #release = cancelOnEscape(() => this.#stop());
  readonly #known = new Map<number, Pick<Dialling, 'drops' | 'refusal'>>();
  readonly #dial: Promise<Dial | undefined>;
  #running: { cancel: () => void } | undefined;
  #stopped = false;

  /** `at` is the processing time at which the line was taken hold of. */
  constructor(node: string, at: number) {
    this.#dial = settled().then(() =>
      hasFreshRun()
        ? ask('dialAt', { node, at })
        : void tell('This timeline is out of date, so its delay cannot be set here.'),
    );
  }

  /** `shift` is how much further behind the pointer has taken the line. */
  async move(shift: number): Promise<void> {
    const dial = await this.#dial;
    if (!dial || this.#stopped) return;
    const delay = rounded(dial.delay + shift);
    if (delay === useDialling.getState().dialling?.delay) return;
    useDialling.setState({ dialling: { dial, delay, ...this.#known.get(delay) } });
    this.#running?.cancel();
    if (this.#known.has(delay)) return;
    const job = startJob('drops', { pipeline: setting(dial, delay)(useDocument.getState().pipeline) });
    this.#running = job;
    const outcome = await job.outcome;
    if (outcome.status === 'cancelled') return;
    const found =
      outcome.status === 'done' ? { drops: outcome.value } : { refusal: outcome.problems[0]?.message };
    this.#known.set(delay, found);
    useDialling.setState(({ dialling }) =>
      !this.#stopped && dialling?.delay === delay ? { dialling: { ...dialling, ...found } } : {},
    );
  }

  async end(): Promise<void> {
    await this.#dial;
    const { dialling } = useDialling.getState();
    this.#stop();
    if (!dialling || dialling.delay === dialling.dial.delay) return;
    const { dial, delay } = dialling;
    overwrite(`Set the delay of ${dial.name} to ${formatDuration(delay)}.`, setting(dial, delay));
  }

  #stop(): void {
    this.#stopped = true;
    this.#release();
    this.#running?.cancel();
    useDialling.setState({ dialling: undefined });
  }
}
