const RETRY_AFTER = 1000;

/** The WebSocket to `tidemark serve`. It reconnects by itself, and holds messages back until it has. */
export class HostSocket {
  /** The same id on every attempt, by which the host knows this page's files and draft. */
  readonly #url = new URL(`host/${crypto.randomUUID()}`, location.href.replace(/^http/, 'ws'));
  readonly #waiting: string[] = [];
  #open: WebSocket | undefined;
  #lost = false;
  #listener: ((message: string) => void) | undefined;

  constructor(private readonly onChange: (connected: boolean) => void) {}

  listen(listener: (message: string) => void): void {
    this.#listener = listener;
    this.#connect();
  }

  post(message: string): void {
    if (this.#open) this.#open.send(message);
    else this.#waiting.push(message);
  }

  #connect(): void {
    const socket = new WebSocket(this.#url);
    socket.addEventListener('message', ({ data }) => this.#listener?.(data as string));
    socket.addEventListener('open', () => {
      this.#open = socket;
      for (const message of this.#waiting.splice(0)) socket.send(message);
      this.#setLost(false);
    });
    socket.addEventListener('close', () => {
      this.#open = undefined;
      this.#setLost(true);
      setTimeout(() => this.#connect(), RETRY_AFTER);
    });
  }

  #setLost(lost: boolean): void {
    if (lost === this.#lost) return;
    this.#lost = lost;
    // Whoever is told of the loss sends again what had no answer.
    if (lost) this.#waiting.length = 0;
    this.onChange(!lost);
  }
}
