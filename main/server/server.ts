import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';
import { MAX_UPLOAD_BYTES } from '../../shared/protocol/host';
import { Host, type Shell } from '../host/host';
import { page, rendererPage, type Page } from '../host/pages';
import type { Workspace } from '../host/workspace';

export interface Server {
  /** Holds the token, and with it access to the user's files. */
  url: string;
  close(): Promise<void>;
}

const browser: Shell = {
  name: 'browser',
  // The page has its own file dialog and its own clipboard.
  pickFile: () => Promise.reject(new Error('A browser has no native file dialog.')),
  copyText: () => Promise.reject(new Error('A browser uses its own clipboard.')),
};

const FORBIDDEN = page(403, 'Open the whole address that "tidemark serve" printed.');

/** Serves the renderer in `pages` and its host on loopback. Port 0 takes a free one. */
export async function serve(workspace: Workspace, pages: string, port: number): Promise<Server> {
  // The token is the first part of every path. A cookie would also go to other ports of this machine.
  const root = `/${randomBytes(16).toString('hex')}`;
  const hosts = new Map<string, Host>();
  // Bytes travel as base64.
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 1.5 * MAX_UPLOAD_BYTES });

  async function respond(request: IncomingMessage): Promise<Page> {
    const path = admit(request, root);
    if (path === undefined) return FORBIDDEN;
    if (request.method !== 'GET' && request.method !== 'HEAD') return page(405, 'Pages can only be read.');
    if (path !== '') return rendererPage(pages, path);
    const moved = page(308, '');
    return { ...moved, headers: { ...moved.headers, Location: `${root}/` } };
  }

  function connect(socket: WebSocket, window: string): void {
    const host = hosts.get(window) ?? new Host(workspace, browser, window);
    hosts.set(window, host);
    const connection = host.connect({
      post: (message) => socket.send(message),
      listen: (listener) => socket.on('message', (data: Buffer) => listener(data.toString())),
    });
    socket.on('error', () => socket.terminate());
    socket.on('close', () => connection.close());
  }

  const server = createServer((request, response) => {
    void respond(request).then(({ status, headers, body }) => response.writeHead(status, headers).end(body));
  });
  server.on('upgrade', (request, stream, head) => {
    stream.on('error', () => stream.destroy());
    const window = admit(request, root)?.match(/^\/host\/([\w-]{1,40})$/)?.[1];
    if (window === undefined) stream.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    else sockets.handleUpgrade(request, stream, head, (socket) => connect(socket, window));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${root}/`,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
      await workspace.settled();
    },
  };
}

/** The path after the token; undefined for another host name, another origin or a wrong token. */
function admit({ headers, socket, url = '' }: IncomingMessage, root: string): string | undefined {
  const port = socket.localPort === 80 ? '' : `:${socket.localPort}`;
  // Any other name is a site that has pointed its own name at this machine.
  if (headers.host !== `127.0.0.1${port}` && headers.host !== `localhost${port}`) return undefined;
  if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`) return undefined;
  const path = url.split('?', 1)[0]!;
  const given = Buffer.from(path.split('/', 2).join('/'));
  const matches = given.length === root.length && timingSafeEqual(given, Buffer.from(root));
  return matches ? path.slice(root.length) : undefined;
}
