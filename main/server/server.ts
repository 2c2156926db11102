import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server as HttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';
import { MAX_UPLOAD_BYTES, UPLOAD_PATH } from '../../shared/protocol/host';
import { KEY_PATH, SEALED_PATH, sealedFor } from '../../shared/protocol/rejoining';
import { Host, type Shell } from '../host/host';
import { page, rendererPage, type Page } from '../host/pages';
import type { Workspace } from '../host/workspace';
import { notePort, rejoinKey, sealed, usualPorts } from './rejoining';
import { takeUpload } from './upload';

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

const BYTES = 'application/octet-stream';
const FORBIDDEN = page(403, 'Open the whole address that "tidemark serve" printed.');

/** Serves the renderer in `pages` and its host on loopback. Port 0 takes a free one, that of last time if it can. */
export async function serve(workspace: Workspace, pages: string, port: number): Promise<Server> {
  // The token is the first part of every path. A cookie would also go to other ports of this machine.
  const root = `/${randomBytes(16).toString('hex')}`;
  const key = await rejoinKey(workspace.home);
  /** Pages of an earlier server load their scripts and fonts from under its token. */
  const earlierRoots = new Set<string>();
  const hosts = new Map<string, Host>();
  // Bytes travel as base64.
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 1.5 * MAX_UPLOAD_BYTES });

  async function respond(request: IncomingMessage): Promise<Page> {
    if (!isLocal(request)) return FORBIDDEN;
    const [asked, challenge = ''] = (request.url ?? '').split('?');
    if (asked === SEALED_PATH)
      return page(200, sealed(root, key, sealedFor(request.socket.localPort!, challenge)), BYTES);
    const asset = [...earlierRoots].map((each) => pathUnder(each, request)).find(isAsset);
    const path = pathUnder(root, request) ?? asset;
    if (path === undefined) return FORBIDDEN;
    if (path === UPLOAD_PATH && request.method === 'POST') return takeUpload(request, workspace.home);
    if (request.method !== 'GET' && request.method !== 'HEAD') return page(405, 'Pages can only be read.');
    if (path === KEY_PATH) return page(200, key, BYTES);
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
    const window = isLocal(request) && pathUnder(root, request)?.match(/^\/host\/([\w-]{1,40})$/)?.[1];
    if (!window) return void stream.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    const loadedFrom = request.url?.match(/\?from=(\/[\da-f]{32})$/)?.[1];
    if (loadedFrom) earlierRoots.add(loadedFrom);
    sockets.handleUpgrade(request, stream, head, (socket) => connect(socket, window));
  });
  const taken = await listen(server, port === 0 ? [...(await usualPorts(workspace)), 0] : [port]);
  if (port === 0) await notePort(workspace, taken);

  return {
    url: `http://127.0.0.1:${taken}${root}/`,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
      await workspace.settled();
    },
  };
}

/** Listens on the first of the ports that it can, and gives it. */
async function listen(server: HttpServer, [port, ...others]: number[]): Promise<number> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (others.length === 0) throw error;
    return listen(server, others);
  }
}

/** False for another host name or another origin. */
function isLocal({ headers, socket }: IncomingMessage): boolean {
  const port = socket.localPort === 80 ? '' : `:${socket.localPort}`;
  // Any other name is a site that has pointed its own name at this machine.
  if (headers.host !== `127.0.0.1${port}` && headers.host !== `localhost${port}`) return false;
  return headers.origin === undefined || headers.origin === `http://${headers.host}`;
}

/** The path after the token; undefined for a wrong token. */
function pathUnder(root: string, { url = '' }: IncomingMessage): string | undefined {
  const path = url.split('?', 1)[0]!;
  const given = Buffer.from(path.split('/', 2).join('/'));
  const matches = given.length === root.length && timingSafeEqual(given, Buffer.from(root));
  return matches ? path.slice(root.length) : undefined;
}

function isAsset(path: string | undefined): boolean {
  return path?.startsWith('/assets/') === true;
}
