import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { test as base, expect, type Page } from '@playwright/test';
import { startServer } from '../../scripts/built.mjs';

export { expect };

/** The built app, served with a home and a working folder of its own. */
export class App {
  readonly #scratch = realpathSync(mkdtempSync(join(tmpdir(), 'tidemark-')));
  readonly home = join(this.#scratch, 'home');
  /** The server's working folder, where its file dialog starts. */
  readonly folder = join(this.#scratch, 'work');
  /** Uncaught errors and policy violations. A test that expects one takes it out. */
  readonly faults: string[] = [];
  url = '';
  #server;

  constructor(readonly page: Page) {
    mkdirSync(this.folder);
  }

  /**
   * Starts the server anew and loads the page: on a pipeline object (written to pipeline.tidemark.json),
   * on a file (absolute, or within `folder`), or as a plain launch.
   */
  async open(pipeline?: object | string) {
    const file = typeof pipeline === 'object' ? this.write('pipeline.tidemark.json', pipeline) : pipeline;
    // The page would otherwise join the new server, and be a window of it.
    await this.page.goto('about:blank');
    await this.restart(...(file ? [file] : []));
    await this.page.goto(this.url);
  }

  /** Starts the server again, and leaves the page as it is. */
  async restart(...options: string[]) {
    await this.stop();
    this.#server = await startServer(['serve', ...options], { home: this.home, cwd: this.folder });
    this.url = this.#server.url;
  }

  get pid() {
    return this.#server.pid;
  }

  /** Another tab on the same server. */
  async newTab() {
    const page = await this.page.context().newPage();
    page.on('pageerror', (error) => this.faults.push(error.stack ?? error.message));
    await page.goto(this.url);
    return page;
  }

  /** Writes text, bytes or an object as JSON within `folder`, and gives the path. */
  write(name: string, content: string | Uint8Array | object) {
    const path = resolve(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    const raw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(path, raw ? content : JSON.stringify(content));
    return path;
  }

  read(name: string) {
    return readFileSync(resolve(this.folder, name), 'utf8');
  }

  /** Kills the server with no chance to tidy up. `open` then finds what survived. */
  crash() {
    return this.stop('SIGKILL');
  }

  async stop(signal = 'SIGTERM') {
    const server = this.#server;
    this.#server = undefined;
    await server?.stop(signal);
    if (server?.stderr()) this.faults.push(`The server wrote: ${server.stderr()}`);
  }

  async dispose() {
    await this.stop();
    rmSync(this.#scratch, { recursive: true, force: true });
  }
}

export const test = base.extend<{ app: App }>({
  app: async ({ page }, provide) => {
    const app = new App(page);
    page.on('pageerror', (error) => app.faults.push(error.stack ?? error.message));
    await page.addInitScript(() => {
      addEventListener('securitypolicyviolation', ({ violatedDirective, blockedURI }) => {
        throw new Error(`The content policy (${violatedDirective}) blocked ${blockedURI}.`);
      });
    });
    await provide(app);
    await app.dispose();
    expect(app.faults).toEqual([]);
  },
});
