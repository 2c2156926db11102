import { isIP } from 'node:net';
import { apiVersionsV3, Connection, loggers } from '@platformatic/kafka';
import { version } from '../../package.json';
import { MINUTE } from '../../shared/base/duration';
import type { Address, ClusterAccess } from './access';
import { completeCodecs } from './codecs';
import { brokerFailure, errorWith, Failure, SILENT } from './failures';

completeCodecs();
// With DEBUG set, it would print each request, the login too.
Object.assign(loggers, { protocol: () => {} });

/** The versions of all that is ever asked of a broker, besides its versions and a login. */
const NEEDED = { Metadata: 9, ListOffsets: 5, Fetch: 12 };

/** One broker, connected when it is needed. It takes one request at a time. */
export class Broker {
  #connection: Connection | undefined;
  #lastError: unknown;
  #known = false;
  #waiting = 0;
  #turn: Promise<unknown> = Promise.resolve();

  /** `name` opens a sentence about it. */
  constructor(
    private readonly address: Address,
    private readonly name: string,
    private readonly access: ClusterAccess,
    private readonly signal: AbortSignal,
  ) {}

  /** Whether it has a request to answer. */
  get isBusy(): boolean {
    return this.#waiting > 0;
  }

  /** Whatever goes wrong is a `Failure`. */
  ask<Answer>(request: (connection: Connection) => Promise<Answer>): Promise<Answer> {
    this.#waiting++;
    const answer = this.#turn.then(() => this.#askNow(request)).finally(() => this.#waiting--);
    this.#turn = answer.catch(() => {});
    return answer;
  }

  async #askNow<Answer>(request: (connection: Connection) => Promise<Answer>): Promise<Answer> {
    this.signal.throwIfAborted();
    try {
      const isOpen = this.#connection?.isConnected() && !this.#connection.socket.destroyed;
      const answer = await request(isOpen ? this.#connection! : await this.#connect());
      this.#known = true;
      return answer;
    } catch (error) {
      // A request is told only that its connection closed, and the connection why.
      const both = new AggregateError([error, this.#lastError]);
      this.close();
      throw error instanceof Failure ? error : brokerFailure(this.name, both, this.access, this.#known);
    }
  }

  close(): void {
    // Only an error ends the client's wait for a connection.
    this.#connection?.socket?.destroy(errorWith('ECONNABORTED'));
    void this.#connection?.close();
    this.#connection = undefined;
  }

  async #connect(): Promise<Connection> {
    const { clientId, tls, sasl, timeout } = this.access;
    const { host, port } = this.address;
    this.close();
    const connection = new Connection(clientId, {
      tls,
      sasl,
      tlsServerName: tls !== undefined && isIP(host) === 0,
      connectTimeout: timeout,
      // A large answer may take long on a slow line, so it is silence that is timed closely.
      requestTimeout: 2 * MINUTE,
    });
    this.#connection = connection;
    this.#lastError = undefined;
    connection.on('error', (error) => {
      if (this.#connection === connection) this.#lastError ??= error;
    });
    await connection.connect(host, port);
    const { socket } = connection;
    socket.setTimeout(timeout, () => socket.destroy(errorWith(SILENT)));
    const { apiKeys } = await apiVersionsV3.api.async(connection, 'tidemark', version);
    for (const [api, needed] of Object.entries(NEEDED)) {
      const offered = apiKeys.find(({ name }) => name === api);
      if (offered && offered.minVersion <= needed && needed <= offered.maxVersion) continue;
      throw new Failure(
        `${this.name} does not offer version ${needed} of ${api}, as brokers do from Kafka 2.7. If it is a broker, import a dump made with "kcat -J".`,
      );
    }
    return connection;
  }
}
