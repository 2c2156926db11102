import { fork } from 'node:child_process';
import { totalmem } from 'node:os';
import { deserialize, serialize } from 'node:v8';
import { createBirpc } from 'birpc';
import { refusal, type HostApi, type Outcome, type RendererApi } from '../../shared/protocol/host';

/** In megabytes. Electron's whole heap, young objects too, must fit in 4 GB. */
const LARGEST_HEAP = 3584;

export type RunApi = Pick<
  HostApi,
  'run' | 'firstPicture' | 'firstPreview' | 'query' | 'job' | 'verify' | 'listTopics' | 'capture' | 'cancel'
>;

export interface WorkerApi extends RunApi {
  ping(): Promise<void>;
}

export interface RunnerOptions {
  script: string;
  progress: RendererApi['progress'];
  /** Told why, when a worker ends without being stopped. */
  died?: RendererApi['runsLost'];
  /** Past this the worker dies by itself, before the whole system runs short. */
  heapMegabytes?: number;
  /** How long a worker may stay deaf to a cancellation before it is replaced, in milliseconds. */
  patience?: number;
}

interface Worker {
  api: WorkerApi;
  end(cause: string): void;
}

/** Fails the calls that a worker had open when it ended. */
class WorkerEnded extends Error {}

/**
 * The host's end of the worker. One that dies is replaced at the next call.
 * It is a process, since a thread that runs out of memory can abort its host.
 */
export class Runner {
  #worker: Worker | undefined;

  constructor(private readonly options: RunnerOptions) {}

  readonly api: RunApi = {
    run: async (...args) => {
      await this.#replaceIfStuck();
      return this.start()
        .api.run(...args)
        .catch(refuseIfEnded);
    },
    firstPicture: async (...args) => {
      await this.#replaceIfStuck();
      return this.start()
        .api.firstPicture(...args)
        .catch(ignoreIfEnded);
    },
    firstPreview: (...args) =>
      this.start()
        .api.firstPreview(...args)
        .catch(ignoreIfEnded),
    job: (...args) =>
      this.start()
        .api.job(...args)
        .catch(refuseIfEnded),
    verify: (...args) =>
      this.start()
        .api.verify(...args)
        .catch(refuseIfEnded),
    listTopics: (...args) =>
      this.start()
        .api.listTopics(...args)
        .catch(refuseIfEnded),
    capture: (...args) =>
      this.start()
        .api.capture(...args)
        .catch(refuseIfEnded),
    query: async (...args) => this.#worker?.api.query(...args).catch(ignoreIfEnded),
    cancel: async (ticket) => {
      await this.#replaceIfStuck();
      await this.#worker?.api.cancel(ticket).catch(ignoreIfEnded);
    },
  };

  start(): Worker {
    return (this.#worker ??= this.#spawn());
  }

  stop(): void {
    const worker = this.#worker;
    this.#worker = undefined;
    worker?.end('The run was stopped.');
  }

  #spawn(): Worker {
    const halfOfMemory = Math.max(2048, Math.round(totalmem() / 2 ** 21));
    const { script, progress, died, heapMegabytes = Math.min(halfOfMemory, LARGEST_HEAP) } = this.options;
    const child = fork(script, {
      execArgv: [`--max-old-space-size=${heapMegabytes}`],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    const rpc = createBirpc<WorkerApi, Pick<RendererApi, 'progress'>>(
      { progress },
      {
        serialize,
        deserialize,
        // Only a dead worker fails to take a message, and its end says why.
        post: (message: Buffer) => child.send(message, () => {}),
        on: (listener) => void child.on('message', listener),
        timeout: -1,
      },
    );
    const end = (cause: string): void => {
      const message = `${cause} Your pipeline is unharmed, and the next edit runs it again.`;
      if (this.#worker === worker) {
        this.#worker = undefined;
        died?.(message);
      }
      rpc.$close(new WorkerEnded(message));
      child.kill('SIGKILL');
    };
    const worker = { api: rpc as unknown as WorkerApi, end };
    let lastWords = '';
    child.stderr?.on('data', (text: Buffer) => (lastWords = (lastWords + text.toString()).slice(-20_000)));
    child.on('error', (error) => end(`The run could not be started (${error.message}).`));
    child.on('close', (_status, signal) => {
      if (lastWords) console.error(lastWords.trim());
      end(causeOfDeath(lastWords, signal));
    });
    return worker;
  }

  /** Work is cancelled at its next pause, so work that never pauses takes its worker with it. */
  async #replaceIfStuck(): Promise<void> {
    const worker = this.#worker;
    if (!worker) return;
    const giveUp = (): void => worker.end('The run stopped responding.');
    const timer = setTimeout(giveUp, this.options.patience ?? 15_000);
    await worker.api.ping().catch(ignoreIfEnded);
    clearTimeout(timer);
  }
}

function causeOfDeath(lastWords: string, signal: NodeJS.Signals | null): string {
  const advice = 'Try fewer rows, or windows that overlap less.';
  if (/out of memory|allocation failed|invalid size/i.test(lastWords)) {
    return `The run used up its memory. ${advice}`;
  }
  if (signal === 'SIGKILL') return `The system ended the run, perhaps for want of memory. ${advice}`;
  const fault = /^\w*Error\b.*?: (.+)/m.exec(lastWords)?.[1];
  return fault ? `The run stopped on a fault of Tidemark's own (${fault}).` : 'The run stopped unexpectedly.';
}

function refuseIfEnded(error: unknown): Outcome<never> {
  if (error instanceof WorkerEnded) return refusal({ message: error.message });
  throw error;
}

function ignoreIfEnded(error: unknown): undefined {
  refuseIfEnded(error);
}
