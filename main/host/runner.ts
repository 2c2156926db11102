import { totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { refusal, type HostApi, type Outcome, type RendererApi } from '../../shared/protocol/host';
import { errorCode } from './disk';

export type RunApi = Pick<HostApi, 'run' | 'query' | 'job' | 'verify' | 'cancel'>;

export interface WorkerApi extends RunApi {
  ping(): Promise<void>;
}

export interface RunnerOptions {
  script: string;
  progress: RendererApi['progress'];
  /** Past this the thread dies by itself, before the system would end the whole app. */
  heapMegabytes?: number;
  /** How long a thread may stay deaf to a cancellation before it is replaced, in milliseconds. */
  patience?: number;
}

interface Thread {
  api: WorkerApi;
  end(cause: string): void;
}

/** Fails the calls that a thread had open when it ended. */
class ThreadEnded extends Error {}

/** The host's end of the worker thread. A thread that dies is replaced at the next call. */
export class Runner {
  #thread: Thread | undefined;

  constructor(private readonly options: RunnerOptions) {}

  readonly api: RunApi = {
    run: async (...args) => {
      await this.#replaceIfStuck();
      return this.start()
        .api.run(...args)
        .catch(refuseIfEnded);
    },
    job: (...args) =>
      this.start()
        .api.job(...args)
        .catch(refuseIfEnded),
    verify: (...args) =>
      this.start()
        .api.verify(...args)
        .catch(refuseIfEnded),
    query: async (...args) => this.#thread?.api.query(...args).catch(ignoreIfEnded),
    cancel: async (ticket) => {
      await this.#replaceIfStuck();
      await this.#thread?.api.cancel(ticket).catch(ignoreIfEnded);
    },
  };

  start(): Thread {
    return (this.#thread ??= this.#spawn());
  }

  stop(): void {
    this.#thread?.end('The run was stopped.');
  }

  #spawn(): Thread {
    const { script, progress, heapMegabytes = Math.max(2048, totalmem() / 2 ** 21) } = this.options;
    const worker = new Worker(script, { resourceLimits: { maxOldGenerationSizeMb: heapMegabytes } });
    const rpc = createBirpc<WorkerApi, Pick<RendererApi, 'progress'>>(
      { progress },
      {
        post: (message) => worker.postMessage(message),
        on: (listener) => worker.on('message', listener),
        timeout: -1,
      },
    );
    const end = (cause: string): void => {
      if (this.#thread === thread) this.#thread = undefined;
      rpc.$close(new ThreadEnded(`${cause} Your pipeline is unharmed, and the next edit runs it again.`));
      void worker.terminate();
    };
    const thread = { api: rpc as unknown as WorkerApi, end };
    worker.on('error', (error: Error) => {
      end(
        errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY'
          ? 'The run used up its memory. Try fewer rows, or windows that overlap less.'
          : `The run stopped on a fault of Tidemark's own (${error.message}).`,
      );
    });
    worker.on('exit', () => end('The run stopped unexpectedly.'));
    return thread;
  }

  /** Work is cancelled at its next pause, so work that never pauses takes its thread with it. */
  async #replaceIfStuck(): Promise<void> {
    const thread = this.#thread;
    if (!thread) return;
    const giveUp = (): void => thread.end('The run stopped responding.');
    const timer = setTimeout(giveUp, this.options.patience ?? 15_000);
    await thread.api.ping().catch(ignoreIfEnded);
    clearTimeout(timer);
  }
}

function refuseIfEnded(error: unknown): Outcome<never> {
  if (error instanceof ThreadEnded) return refusal({ message: error.message });
  throw error;
}

function ignoreIfEnded(error: unknown): undefined {
  refuseIfEnded(error);
}
