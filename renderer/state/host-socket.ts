import { KEY_PATH, NONCE_BYTES, SEALED_PATH, sealedFor } from '../../shared/protocol/rejoining';
import { acrossReload } from './across-reload';

const RETRY_AFTER = 1000;

async function bytesAt(path: string): Promise<ArrayBuffer> {
  return (await fetch(new URL(path, location.href))).arrayBuffer();
}

/** The WebSocket to `tidemark serve`. It reconnects by itself, also to the next server, and holds messages back until it has. */
export class HostSocket {
  /** The id by which the host knows this tab's file and draft. */
  readonly #window: string = acrossReload('window', () => this.#window) ?? crypto.randomUUID();
  /** The token that the page was loaded under, with its slash. */
  readonly #firstRoot = `/${new URL(location.href).pathname.split('/')[1]}`;
  #root = this.#firstRoot;
  #key: CryptoKey | undefined;
  readonly #waiting: string[] = [];
  #open: WebSocket | undefined;
  #lost = false;
  #listener: ((message: string) => void) | undefined;

  constructor(private readonly onChange: (connected: boolean) => void) {}

  listen(listener: (message: string) => void): void {
    this.#listener = listener;
    this.#connect();
    void this.#fetchKey();
  }

  post(message: string): void {
    if (this.#open) this.#open.send(message);
    else this.#waiting.push(message);
  }

  /** Where the server has a path, under its token. */
  urlOf(path: string): URL {
    return new URL(this.#root + path, location.href);
  }

  #connect(): void {
    const path = `${this.#root}/host/${this.#window}?from=${this.#firstRoot}`;
    const socket = new WebSocket(new URL(path, location.href.replace(/^http/, 'ws')));
    socket.addEventListener('message', ({ data }) => this.#listener?.(data as string));
    socket.addEventListener('open', () => {
      this.#open = socket;
      for (const message of this.#waiting.splice(0)) socket.send(message);
      this.#setLost(false);
    });
    socket.addEventListener('close', () => {
      this.#open = undefined;
      this.#setLost(true);
      this.#retry();
    });
  }

  async #fetchKey(): Promise<void> {
    const bytes = await bytesAt(this.#root + KEY_PATH);
    this.#key = await crypto.subtle.importKey('raw', bytes, 'AES-GCM', false, ['decrypt']);
  }

  #retry(): void {
    // Only a server of this user's gives a token that opens. Whatever else has the port is told nothing.
    const rejoin = (root: string): void => {
      if (root !== this.#root) history.replaceState(null, '', `${(this.#root = root)}/`);
      this.#connect();
    };
    setTimeout(() => void this.#unsealRoot().then(rejoin, () => this.#retry()), RETRY_AFTER);
  }

  async #unsealRoot(): Promise<string> {
    const challenge = crypto.randomUUID();
    const bytes = await bytesAt(`${SEALED_PATH}?${challenge}`);
    const additionalData = new TextEncoder().encode(
      sealedFor(Number(new URL(location.href).port || 80), challenge),
    );
    const cipher = { name: 'AES-GCM', iv: bytes.slice(0, NONCE_BYTES), additionalData };
    return new TextDecoder().decode(
      await crypto.subtle.decrypt(cipher, this.#key!, bytes.slice(NONCE_BYTES)),
    );
  }

  #setLost(lost: boolean): void {
    if (lost === this.#lost) return;
    this.#lost = lost;
    // Whoever is told of the loss sends again what had no answer.
    if (lost) this.#waiting.length = 0;
    this.onChange(!lost);
  }
}
