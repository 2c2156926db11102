import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { getProperties } from 'properties-file';
import { BadInput } from '../../shared/base/problem';
import { onDisk } from '../host/disk';

/** As Flink, Spark, Connect and kcat write a client's settings among their own. */
const PREFIX = /^(?:properties|kafka|consumer)\./;
/** librdkafka knows no escapes, so in the settings that only it has a backslash is itself. */
const VERBATIM =
  /^\s*([\w.]*(?:sasl\.(?:username|password)|ssl\.(?:ca|certificate|key)\.location))\s*=(.*)$/gm;

/** A Kafka client's properties file. Any value may be a secret, so no message here quotes one. */
export class ClientProperties {
  constructor(
    private readonly values: ReadonlyMap<string, string> = new Map(),
    private readonly file = '',
  ) {}

  static async read(file: string): Promise<ClientProperties> {
    // A setting given in its place is not quoted, since it may be a password.
    const named = file.includes('=') ? undefined : file;
    const text = await onDisk('The properties file could not be read.', named, () => readFile(file, 'utf8'));
    const verbatim = Array.from(text.matchAll(VERBATIM), ([, name, value]) => [name!, value!] as const);
    const entries = [...Object.entries(getProperties(text)), ...verbatim];
    return new ClientProperties(
      new Map(entries.map(([name, value]) => [name.replace(PREFIX, ''), value.trim()])),
      file,
    );
  }

  /** The value of the first of `names` that is set. */
  get(...names: string[]): string | undefined {
    const name = names.find((each) => this.values.get(each));
    const value = name && this.values.get(name);
    if (value && /\$\{\w+:.*\}/.test(value))
      this.refuse(name, 'This asks a config provider, which only Java can do. Write the value itself.');
    return value;
  }

  /** Whether it is there with no value, which is how Java turns a setting off. */
  isBlank(name: string): boolean {
    return this.values.get(name) === '';
  }

  /** A relative path starts from the working folder, as for any client, or else from the file's. */
  path(name: string): string | undefined {
    const path = this.get(name);
    return path === undefined || existsSync(path) ? path : resolve(dirname(this.file), path);
  }

  /** Runs `act`, turning the system's refusal into a problem with the setting `name`. */
  async onDisk<T>(name: string, act: () => Promise<T>): Promise<T> {
    return onDisk(`${name}: The file that this names could not be read.`, this.file, act);
  }

  refuse(name: string, message: string): never {
    throw new BadInput({ file: this.file, message: `${name}: ${message}` });
  }
}
