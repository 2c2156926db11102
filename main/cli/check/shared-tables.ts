import { resolve } from 'node:path';
import { didYouMean, list, quote } from '../../../shared/base/words';

interface Binding {
  /** The whole path of the one job that it is for. */
  job?: string;
  name: string;
  /** `NAME=FILE`. */
  text: string;
}

/** Hands out `--table` among jobs: `NAME=FILE` to each that has the table, and `JOB:NAME=FILE` to that one. */
export class SharedTables {
  private readonly bindings: Binding[];
  private readonly unread: Set<string>;
  private readonly names = new Set<string>();

  constructor(
    given: readonly string[],
    private readonly jobs: readonly string[],
  ) {
    this.unread = new Set(jobs.map((job) => resolve(job)));
    this.bindings = given.map((text) => {
      const name = text.slice(0, text.indexOf('='));
      const colon = name.lastIndexOf(':');
      const job = colon > 0 ? resolve(name.slice(0, colon)) : '';
      return this.unread.has(job)
        ? { job, name: name.slice(colon + 1), text: text.slice(colon + 1) }
        : { name, text };
    });
  }

  /** A job that is alone gets them all, and refuses those that it has no table for. */
  shareOf(job: string, tables: readonly string[]): string[] {
    const path = resolve(job);
    this.unread.delete(path);
    for (const name of tables) this.names.add(name);
    const own = this.bindings.filter((binding) => binding.job === path);
    const common = this.bindings.filter(
      (binding) =>
        binding.job === undefined &&
        (this.jobs.length === 1 || tables.includes(binding.name)) &&
        !own.some(({ name }) => name === binding.name),
    );
    return [...own, ...common].map(({ text }) => text);
  }

  /** A message for each name that no job has. There is none if a job could not be read, since it may have any. */
  strays(): string[] {
    if (this.jobs.length === 1 || this.unread.size > 0) return [];
    const known = [...this.names];
    const hintFor = (name: string): string =>
      name.includes(':')
        ? ` ${quote(name.slice(0, name.lastIndexOf(':')))} is not among them.`
        : didYouMean(name, known) || ` They have ${list(known.map(quote), 'and', 8) || 'none'}.`;
    return this.bindings
      .filter(({ job, name }) => job === undefined && !this.names.has(name))
      .map(
        ({ name }) => `--table names ${quote(name)}, but none of the files has such a table.${hintFor(name)}`,
      );
  }
}
