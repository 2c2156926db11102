import type { Challenge, Lesson } from '../../shared/lessons/lesson';
import type { Pipeline } from '../../shared/schema/pipeline';
import { isSameAttempt } from '../../shared/protocol/lesson-progress';
import { relocation } from '../files/relocation';
import { getHistory, markKept, setHistory, useDocument, type History } from '../state/document';
import { until } from '../state/until';
import { tellProblem } from '../ui/Toasts';
import { COURSE } from './course';
import { progressOf, syncProgress } from './progress';

/** Each challenge's attempt as it was last kept, with its Undo, for when the reader comes back to it. */
const histories = new Map<Challenge, { attempt: Pipeline; steps: History }>();

/** The open document as the reader's attempt at a challenge. It counts as unsaved until the host has kept it. */
export class Attempt {
  readonly #opening = useDocument.getState().opening;
  /** What the host has kept, as far as this window knows. */
  #basis: Pipeline | undefined;
  #keeping: Promise<void> = Promise.resolve();
  #overtaken = false;

  constructor(
    readonly lesson: Lesson,
    readonly challenge: Challenge,
  ) {
    this.#basis = this.#kept;
    const left = histories.get(challenge);
    if (left && isSameAttempt(left.attempt, useDocument.getState().pipeline)) setHistory(left.steps);
  }

  get #kept(): Pipeline | undefined {
    return progressOf(this.lesson).work[this.challenge.title];
  }

  get #isOnCanvas(): boolean {
    return useDocument.getState().opening === this.#opening;
  }

  /** Saved to a file, the document is the reader's own: the lesson still keeps a copy, but must not edit it. */
  get isOpen(): boolean {
    return this.#isOnCanvas && useDocument.getState().path === undefined;
  }

  keep(): Promise<void> {
    const write = (): Promise<void> => this.#write();
    return (this.#keeping = this.#keeping.then(write, write));
  }

  async #write(): Promise<void> {
    const { pipeline, path, saved } = useDocument.getState();
    if (!this.#isOnCanvas || this.#overtaken || (this.isOpen && pipeline === saved)) return;
    const steps = this.isOpen ? getHistory() : { pastStates: [], futureStates: [] };
    const attempt = this.isOpen ? pipeline : (await relocation([pipeline], path, undefined))(pipeline);
    await syncProgress({
      lesson: this.lesson.id,
      challenge: this.challenge.title,
      attempt,
      basis: this.#basis,
    });
    this.#overtaken = !isSameAttempt(this.#kept, attempt);
    if (this.#overtaken) {
      if (path !== undefined) return;
      const message = 'Another window has changed your attempt at this challenge, and its version is kept.';
      const dismiss = tellProblem({ message: `${message} To keep this one too, use Save as mine.` });
      void until(useDocument, () => !this.isOpen).then(dismiss);
      return;
    }
    this.#basis = attempt;
    histories.set(this.challenge, { attempt, steps });
    if (this.isOpen) markKept(attempt, `the Sandbox of lesson ${COURSE.indexOf(this.lesson) + 1}`);
  }
}
