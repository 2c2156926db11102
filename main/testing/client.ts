import { once } from 'node:events';
import { createBirpc } from 'birpc';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { codec } from '../../shared/protocol/codec';
import type { HostApi } from '../../shared/protocol/host';

/** Connects to a server as its page would. */
export async function connectTo(url: string, renderer = {}, window = 'test') {
  const socket = new WebSocket(`${url.replace('http', 'ws')}host/${window}`);
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  const host = createBirpc<HostApi>(renderer, {
    ...codec,
    post: (message) => socket.send(message),
    on: (listener) => socket.on('message', (data: Buffer) => listener(data.toString())),
  });
  return { host, socket };
}
