import { createBirpc } from 'birpc';
import { create } from 'zustand';
import { HEAD_BYTES, LARGE_BYTES } from '../../shared/input/large-files';
import { codec } from '../../shared/protocol/codec';
import {
  MAX_UPLOAD_BYTES,
  refusal,
  UPLOAD_PATH,
  type DesktopBridge,
  type HostApi,
  type Outcome,
  type RendererApi,
} from '../../shared/protocol/host';
import { HostSocket } from './host-socket';

interface Events extends RendererApi {
  connection(connected: boolean): void;
}

const desktop = (globalThis as { tidemark?: DesktopBridge }).tidemark;
const listeners = new Map<keyof Events, Set<(...args: never[]) => void>>();

function emit<Name extends keyof Events>(name: Name, ...args: Parameters<Events[Name]>): void {
  for (const listener of listeners.get(name) ?? []) listener(...(args as unknown[] as never[]));
}

/** Hears what the host tells the renderer. Gives the function that stops listening. */
export function onHost<Name extends keyof Events>(name: Name, listener: Events[Name]): () => void {
  const named = listeners.get(name) ?? new Set();
  listeners.set(name, named.add(listener));
  return () => void named.delete(listener);
}

/**
 * Hears when a browser loses its host and when it has it back. Calls wait in between, and those that
 * had no answer are made again. The host comes back without its runs, so run the pipeline anew.
 */
export function onConnection(listener: (connected: boolean) => void): () => void {
  return onHost('connection', listener);
}

export const useConnection = create<{ connected: boolean }>(() => ({ connected: true }));

class Disconnected extends Error {}

const channel =
  desktop ??
  new HostSocket((connected) => {
    if (!connected) void rpc.$rejectPendingCalls(({ reject }) => reject(new Disconnected()));
    useConnection.setState({ connected });
    emit('connection', connected);
  });

const rpc = createBirpc<HostApi, RendererApi>(
  {
    progress: (ticket, progress) => emit('progress', ticket, progress),
    runsLost: (message) => emit('runsLost', message),
    command: (name) => emit('command', name),
    openRequested: (path) => emit('openRequested', path),
  },
  {
    ...codec,
    post: (message: string) => channel.post(message),
    on: (listener) => channel.listen(listener),
  },
);

async function call(name: keyof HostApi, args: unknown[]): Promise<unknown> {
  if (name === 'copyText' && !desktop) return navigator.clipboard.writeText(args[0] as string);
  for (;;) {
    try {
      return await rpc.$callRaw({ method: name, args });
    } catch (error) {
      if (!(error instanceof Disconnected)) throw error;
      // Kafka is reached only when the user asks, and a second capture could replace what the first has kept.
      if (name === 'capture' || name === 'listTopics')
        return refusal({
          message: 'The connection to Tidemark was lost. Whatever had been captured is kept.',
        });
    }
  }
}

/** Over IPC in the desktop app, else over a WebSocket. */
export const host = new Proxy({} as HostApi, {
  get:
    (_, name: keyof HostApi) =>
    (...args: unknown[]) =>
      call(name, args),
});

/** A browser tells no paths, so there the host keeps a copy of the file. */
export async function pathOfDropped(file: File, signal?: AbortSignal): Promise<Outcome<string>> {
  const path = desktop?.pathOf(file);
  if (path) return { status: 'done', value: path };
  if (file.size > MAX_UPLOAD_BYTES) {
    const message = `A browser can hand over ${MAX_UPLOAD_BYTES / 2 ** 20} MB at most. Choose the file from its folder instead.`;
    return refusal({ file: file.name, message });
  }
  return upload(file.name, file, 'whole', signal);
}

/** A large file that a browser has yet to hand over. */
export interface Arriving {
  /** The path of a copy of its start, under the same name. */
  head: string;
  /** Hands over all of it, which would slow the head's picture, and gives its path. Undefined if it was cancelled, or once the user has been told why not. */
  whole: () => Promise<string | undefined>;
}

/** A copy of the start of a large file, which a browser hands over much sooner than all of it. */
export async function headOfDropped(file: File, signal: AbortSignal): Promise<string | undefined> {
  if (desktop || file.size < LARGE_BYTES || file.size > MAX_UPLOAD_BYTES) return undefined;
  const kept = await upload(file.name, file.slice(0, HEAD_BYTES), 'head', signal);
  return kept.status === 'done' ? kept.value : undefined;
}

async function upload(
  file: string,
  body: Blob,
  part: 'head' | 'whole',
  signal?: AbortSignal,
): Promise<Outcome<string>> {
  try {
    if (channel instanceof HostSocket) {
      const url = channel.urlOf(`${UPLOAD_PATH}?${new URLSearchParams({ name: file, part })}`);
      const response = await fetch(url, { method: 'POST', body, signal });
      if (!response.ok) return refusal({ file, message: await response.text() });
      return (await response.json()) as Outcome<string>;
    }
  } catch {
    if (signal?.aborted) return { status: 'cancelled' };
    if (!useConnection.getState().connected)
      return refusal({
        file,
        message: 'The connection to Tidemark was lost. Drop it again once that is back.',
      });
  }
  return refusal({
    file,
    message: 'It could not be read. If it is a folder, choose it under Import events.',
  });
}
