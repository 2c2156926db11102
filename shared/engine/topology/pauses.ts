import type { Progress } from '../../base/work';
import type { Recorder } from '../../trace/recorder/recorder';
import { checkBudget } from '../budget';
import { progressAt } from '../progress';

const FRAMES_PER_PAUSE = 1024;
const PAUSES_PER_BUDGET_CHECK = 8;

/** Says when a job should pause, and checks the run's budget as it does. */
export class Pauses {
  private dueAt = FRAMES_PER_PAUSE;
  private count = 0;

  constructor(private readonly recorder: Recorder) {}

  get due(): boolean {
    return this.recorder.frames.last >= this.dueAt;
  }

  take(now: number): Progress {
    this.dueAt = this.recorder.frames.last + FRAMES_PER_PAUSE;
    if (++this.count % PAUSES_PER_BUDGET_CHECK === 0) checkBudget(this.recorder);
    return progressAt(this.recorder.input, now);
  }
}
