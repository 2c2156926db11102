import { get as getHttp, type IncomingMessage } from 'node:http';
import { get as getHttps } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { SECOND } from '../../shared/base/duration';
import type { RegistryAccess } from './access';
import { codesOf, Failure, networkFailure, SILENT } from './failures';

const answerSchema = z.object({
  schema: z.string(),
  schemaType: z.string().nullish(),
  references: z
    .array(z.object({ name: z.string(), subject: z.string(), version: z.coerce.string() }))
    .nullish(),
});
type Answer = z.infer<typeof answerSchema>;

export interface Schema {
  type: string;
  text: string;
  /** All that it refers to, each after those that it refers to itself. */
  references: { name: string; text: string }[];
}

/** What is wrong with one message, or with all of one schema. The capture goes on. */
export class Undecodable extends Error {}

const TRIES = 3;

function jsonOf(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

/** A schema registry with Confluent's API. It is only read. */
export class Registry {
  constructor(
    private readonly access: RegistryAccess,
    private readonly signal: AbortSignal,
  ) {}

  /** `id` is a number or a GUID. `subject` tells a registry with several contexts where to look. */
  async schema(id: number | string, subject: string): Promise<Schema> {
    const path =
      typeof id === 'number'
        ? `schemas/ids/${id}?subject=${encodeURIComponent(subject)}`
        : `schemas/guids/${id}`;
    const own = (await this.#get(path)) ?? (await this.#get(path.split('?')[0]!));
    if (!own) throw new Undecodable(`The schema registry has no schema ${id}.`);
    const references: Schema['references'] = [];
    const seen = new Set<string>();
    const follow = async (from: Answer): Promise<void> => {
      for (const { name, subject: named, version } of from.references ?? []) {
        if (seen.has(name)) continue;
        seen.add(name);
        const found = await this.#get(
          `subjects/${encodeURIComponent(named)}/versions/${encodeURIComponent(version)}?deleted=true`,
        );
        if (!found)
          throw new Undecodable(
            `Schema ${id} refers to version ${version} of ${named}, which the registry lacks.`,
          );
        await follow(found);
        references.push({ name, text: found.schema });
      }
    };
    await follow(own);
    return { type: own.schemaType ?? 'AVRO', text: own.schema, references };
  }

  /** Undefined if the registry has no such thing. */
  async #get(path: string): Promise<Answer | undefined> {
    const { servers, timeout } = this.access;
    const deadline = performance.now() + timeout;
    for (let tries = 1; ; tries++) {
      try {
        return await this.#ask(servers[0]!, path);
      } catch (error) {
        const isOver = tries >= servers.length && (tries >= TRIES || performance.now() >= deadline);
        if (!(error instanceof Failure && error.passing) || isOver) throw error;
        servers.push(servers.shift()!);
        if (tries >= servers.length) await sleep(SECOND / 2, undefined, { signal: this.signal });
      }
    }
  }

  async #ask(
    { url, authorization }: RegistryAccess['servers'][number],
    path: string,
  ): Promise<Answer | undefined> {
    const { headers, tls, timeout } = this.access;
    const name = `The schema registry at ${url.origin}`;
    const late = AbortSignal.timeout(timeout);
    const signal = AbortSignal.any([this.signal, late]);
    let status: number, body: unknown;
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        const options = {
          ...tls,
          agent: false,
          signal,
          headers: {
            ...headers,
            ...(authorization && { authorization }),
            accept: 'application/vnd.schemaregistry.v1+json, application/json',
          },
        };
        (url.protocol === 'https:' ? getHttps : getHttp)(new URL(path, url), options, resolve).on(
          'error',
          reject,
        );
      });
      [status, body] = [response.statusCode!, jsonOf(await text(response))];
      // A body of no stated length just ends when it is cut off.
      signal.throwIfAborted();
    } catch (error) {
      this.signal.throwIfAborted();
      throw (
        networkFailure(name, late.aborted ? [SILENT] : codesOf(error), timeout, 'schema.registry.') ??
        new Failure(`${name} closed the connection. Is that its port for ${url.protocol.slice(0, -1)}?`, true)
      );
    }
    const answer = answerSchema.safeParse(body).data;
    if (status === 200 && answer) return answer;
    // The API's own codes for what is missing are 40401 to 40403. A plain 404 is a wrong URL.
    if (
      status === 404 &&
      /^404\d\d$/.test(String((body as { error_code?: unknown } | undefined)?.error_code))
    )
      return undefined;
    if (status === 401 || status === 403)
      throw new Failure(
        authorization
          ? `${name} refused the login (HTTP ${status}).`
          : `${name} wants a login (HTTP ${status}). Put basic.auth.user.info=USER:PASSWORD in the properties file.`,
      );
    if (status === 429 || status >= 500) throw new Failure(`${name} failed (HTTP ${status}).`, true);
    throw new Failure(
      `${name} does not answer as a registry with Confluent's API does (HTTP ${status}). Check its URL.`,
    );
  }
}
