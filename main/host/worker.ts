// The worker process: it runs pipelines, holds their traces and answers queries on them.

import { deserialize, Serializer } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { runPipeline } from '../../shared/engine/run';
import { checkOf } from '../../shared/export/verify';
import { checkPipeline } from '../../shared/graph/check';
import type { JobContext } from '../../shared/insight/job-context';
import {
  FIRST_PICTURE_QUERIES,
  outcomeOf,
  refusal,
  type Outcome,
  type RendererApi,
  type Ticket,
} from '../../shared/protocol/host';
import { startJob } from '../../shared/protocol/jobs';
import { answer } from '../../shared/protocol/queries';
import { planScript } from '../../shared/sql/read';
import type { Run } from '../../shared/trace/reader/run';
import { verify } from '../flink/verify';
import type { Watching } from '../kafka/capture';
import { EventFiles } from './event-files';
import { FirstRows } from './first-rows';
import { watchMemory } from './memory';
import type { WorkerApi } from './runner';
import { Tasks } from './tasks';

watchMemory();

const files = new EventFiles();
const firstRows = new FirstRows(files);
const runs = new Map<Ticket, Run>();
const tasks = new Tasks((ticket, progress) => void host.progress(ticket, progress));
const stoppers = new Map<Ticket, AbortController>();
let latest: Ticket | undefined;
/** The other sides of a comparison. */
let others: ReadonlyMap<Ticket, Run> = new Map();
/** The latest run on the first rows of large files. No job can reach it. */
let partial: { ticket: Ticket; run: Run } | undefined;

function supersede(ticket: Ticket): void {
  if (latest !== undefined) tasks.cancel(latest);
  latest = ticket;
}

const held = (ticket: Ticket): Run | undefined => runs.get(ticket) ?? others.get(ticket);

/** For work that waits on another program. Once cancelled, it may give nothing, or what it has. */
async function watched<T>(
  ticket: Ticket,
  act: (watching: Watching) => Promise<T | undefined>,
): Promise<Outcome<T>> {
  const stop = new AbortController();
  stoppers.set(ticket, stop);
  const outcome = await outcomeOf(() =>
    act({ onProgress: (progress) => void host.progress(ticket, progress), signal: stop.signal }),
  ).finally(() => stoppers.delete(ticket));
  const hasResult = outcome.status === 'done' && outcome.value !== undefined;
  return stop.signal.aborted && !hasResult ? { status: 'cancelled' } : (outcome as Outcome<T>);
}

const api: WorkerApi = {
  async run(ticket, pipeline, path, shown) {
    supersede(ticket);
    const mistake = pipeline.script === undefined ? undefined : planScript(pipeline.script).problem;
    if (mistake) return refusal(mistake);
    const { graph, problems } = checkPipeline(pipeline);
    if (!graph) return refusal(...problems);
    const outcome = await tasks.drive(ticket, () => runPipeline(pipeline, files.loader(path)));
    if (outcome.status !== 'done') return outcome;
    // The screen goes on asking about the run that it shows until it has redrawn.
    const kept = shown ?? [...runs.keys()].at(-1);
    for (const old of runs.keys()) if (old !== kept) runs.delete(old);
    runs.set(ticket, outcome.value);
    firstRows.noteRun(pipeline, path);
    return { status: 'done', value: undefined };
  },
  async firstPicture(ticket, pipeline, options) {
    // A file that is still arriving may never come, and the document's run must then go on.
    if (options.head === undefined) supersede(ticket);
    const outcome = await tasks.drive(ticket, () => firstRows.picture(pipeline, options));
    if (outcome.status !== 'done' || !outcome.value) return undefined;
    partial = { ticket, run: outcome.value.run };
    return outcome.value.picture;
  },
  async firstPreview(ticket, request, options) {
    const outcome = await tasks.drive(ticket, () => firstRows.preview(request, options));
    return outcome.status === 'done' ? outcome.value : undefined;
  },
  async query(ticket, name, params) {
    const run =
      partial?.ticket === ticket && FIRST_PICTURE_QUERIES.includes(name) ? partial.run : held(ticket);
    return run && answer(run, name, params);
  },
  job(ticket, name, params, path) {
    const context: JobContext = { loader: files.loader(path), run: held, hold: (kept) => (others = kept) };
    return tasks.drive(ticket, () => startJob(context, name, params));
  },
  async verify(ticket, pipeline, path) {
    const check = await tasks.drive(ticket, () => checkOf(pipeline, files.loader(path)));
    if (check.status !== 'done') return check;
    return watched(ticket, (watching) => verify(check.value, watching));
  },
  listTopics: (ticket, access) =>
    watched(ticket, async ({ signal }) => (await import('../kafka/capture')).listTopics(access, signal)),
  capture: (ticket, request) =>
    watched(ticket, async (watching) => (await import('../kafka/capture')).capture(request, watching)),
  async cancel(ticket) {
    tasks.cancel(ticket);
    stoppers.get(ticket)?.abort();
  },
  ping: async () => {},
};

/** `v8.serialize` would make typed arrays views of the whole message, which would then go on to the page. */
function serialize(message: unknown): Buffer {
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeValue(message);
  return serializer.releaseBuffer();
}

const host = createBirpc<Pick<RendererApi, 'progress'>, WorkerApi>(api, {
  serialize,
  deserialize,
  post: (message: Buffer) => process.send!(message),
  on: (listener) => process.on('message', listener),
  eventNames: ['progress'],
  // An answer that cannot be sent fails its own call, not the worker.
  onGeneralError: () => true,
});

// A busy worker would outlive a host that was killed, so a thread of its own keeps watch.
const watch = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, 'SIGKILL'), 1000)`;
new Worker(watch, { eval: true, execArgv: [] }).unref();
