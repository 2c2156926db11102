import type { Work } from '../../base/work';
import { Run } from '../../trace/reader/run';
import { Recorder } from '../../trace/recorder/recorder';
import type { RunInput } from '../../trace/run-input';
import { outagesOf } from '../outages';
import { advance, Job } from './job';

/** In milliseconds. */
const JUST_BEFORE = 0.01;

/** A job with no faults, from which runs with one branch off, so that what comes before their crashes is run once. */
export class Trunk {
  private readonly recorder: Recorder;
  private readonly job: Job;

  constructor(calm: RunInput) {
    this.recorder = new Recorder(calm, 'results');
    this.job = new Job(this.recorder);
  }

  /**
   * The results of the same job with faults, just as a run from the first row gives them. Undefined if the trunk is
   * past the first of those, or would have gone otherwise with it ahead.
   */
  *branch(input: RunInput): Work<Run | undefined> {
    const { recorder, job } = this;
    const at = outagesOf(input.graph.run)[0]!.from;
    if (!job.expectCrash(at)) return undefined;
    yield* advance(recorder, job, at - JUST_BEFORE);
    if (!job.canCrash(at)) return undefined;
    const fork = recorder.fork(input);
    yield* advance(fork, new Job(fork, { trunk: job }), Infinity);
    return new Run(fork);
  }
}
