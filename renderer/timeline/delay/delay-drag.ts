import { create } from 'zustand';
import { formatDuration } from '../../../shared/base/duration';
import { ROUND_DURATIONS } from '../../../shared/input/profile';
import type { JobResult } from '../../../shared/protocol/jobs';
import type { WatermarkMaker } from '../../../shared/query/timeline/lag';
import { withSetting } from '../../../shared/schema/edits';
import { overwrite } from '../../files/gate';
import { useDocument, type Change } from '../../state/document';
import { ask, startJob } from '../../state/query';
import { hasFreshRun, settled } from '../../state/run';
import { cancelOnEscape } from '../../ui/escape';
import { tell } from '../../ui/Toasts';

/** A delay that the user is trying. The document gets it only when they let go. */
interface DelayTrial {
  maker: WatermarkMaker;
  delay: number;
  /** What a run with that delay loses, or why it cannot run. Neither while it runs. */
  losses?: JobResult<'drops'>;
  refusal?: string;
}

export const useTrial = create<{ trial?: DelayTrial }>(() => ({}));

/** To about a tenth of itself, which is a few pixels on a log scale. */
function rounded(delay: number): number {
  const step = ROUND_DURATIONS.findLast((each) => each <= delay / 10) || 1;
  return Math.max(0, Math.round(delay / step) * step);
}

const setting =
  ({ node }: WatermarkMaker, delay: number): Change =>
  (pipeline) =>
    withSetting(pipeline, node, ['delay'], formatDuration(delay));

/** The watermark's line on its way. Each delay that it passes is run on all the rows, so the count is the engine's. */
export class DelayDrag {
  readonly #release = cancelOnEscape(() => this.cancel());
  /** After an Undo, its delay and its counts would be of another pipeline. */
  readonly #unsubscribe = useDocument.subscribe((now, before) => {
    if (now.pipeline !== before.pipeline) this.cancel();
  });
  readonly #known = new Map<number, Pick<DelayTrial, 'losses' | 'refusal'>>();
  readonly #maker: Promise<WatermarkMaker | undefined>;
  #running: { cancel: () => void } | undefined;
  #stopped = false;

  /** `at` is the processing time at which the line was taken hold of. */
  constructor(node: string, at: number) {
    this.#maker = settled().then(() =>
      hasFreshRun()
        ? ask('makerAt', { node, at })
        : void tell('This timeline is out of date, so its delay cannot be set here.'),
    );
  }

  /** `shift` is how much further behind the pointer has taken the line. */
  async move(shift: number): Promise<void> {
    const maker = await this.#maker;
    if (!maker || this.#stopped) return;
    const delay = rounded(maker.delay + shift);
    if (delay === useTrial.getState().trial?.delay) return;
    useTrial.setState({ trial: { maker, delay, ...this.#known.get(delay) } });
    this.#running?.cancel();
    if (this.#known.has(delay)) return;
    const job = startJob('drops', {
      pipeline: setting(maker, delay)(useDocument.getState().pipeline),
      node: maker.node,
    });
    this.#running = job;
    const outcome = await job.outcome;
    if (outcome.status === 'cancelled') return;
    const found =
      outcome.status === 'done' ? { losses: outcome.value } : { refusal: outcome.problems[0]?.message };
    this.#known.set(delay, found);
    useTrial.setState(({ trial }) =>
      !this.#stopped && trial?.delay === delay ? { trial: { ...trial, ...found } } : {},
    );
  }

  async end(): Promise<void> {
    await this.#maker;
    const { trial } = useTrial.getState();
    this.cancel();
    if (!trial || trial.delay === trial.maker.delay) return;
    const { maker, delay } = trial;
    overwrite(`Set the delay of ${maker.name} to ${formatDuration(delay)}.`, setting(maker, delay));
  }

  cancel(): void {
    this.#stopped = true;
    this.#release();
    this.#unsubscribe();
    this.#running?.cancel();
    useTrial.setState({ trial: undefined });
  }
}
