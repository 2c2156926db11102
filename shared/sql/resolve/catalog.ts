import { didYouMean, list } from '../../base/words';
import { refusalAt, type NameSyntax } from '../../expression/sql/syntax';
import type { Creation } from '../parse/syntax';
import type { Relation } from './relation';
import type { Table } from './table';

export type Entry = { table: Table } | { view: Relation };

/** The tables and views that the script has made so far. A temporary one hides another of its name. */
export class Catalog {
  private readonly temporary = new Map<string, Entry>();
  private readonly lasting = new Map<string, Entry>();
  private place = ['default_catalog', 'default_database'];

  use({ path }: NameSyntax, isCatalog: boolean): void {
    this.place = isCatalog ? [path[0]!, 'default'] : [this.place[0]!, ...path].slice(-2);
  }

  /** Catalog, database and name. */
  pathOf({ path }: NameSyntax): string[] {
    return [...this.place.slice(0, Math.max(0, 3 - path.length)), ...path];
  }

  /** Whether it was added. */
  add(name: NameSyntax, { temporary, ifExists }: Creation, entry: Entry): boolean {
    const entries = temporary ? this.temporary : this.lasting;
    const key = JSON.stringify(this.pathOf(name));
    if (entries.has(key) && ifExists === 'keep') return false;
    if (entries.has(key) && ifExists === 'refuse')
      throw refusalAt(
        name,
        `There is a table or view ${name.path.at(-1)} already. Give this one another name.`,
      );
    entries.set(key, entry);
    return true;
  }

  /** A script may drop what an earlier one made, so one that is not there is no mistake. */
  drop(name: NameSyntax, temporary: boolean): void {
    (temporary ? this.temporary : this.lasting).delete(JSON.stringify(this.pathOf(name)));
  }

  get(name: NameSyntax): Entry {
    const key = JSON.stringify(this.pathOf(name));
    const entry = this.temporary.get(key) ?? this.lasting.get(key);
    if (entry) return entry;
    const paths = [...this.temporary.keys(), ...this.lasting.keys()].map(
      (each) => JSON.parse(each) as string[],
    );
    const [wanted, names] = [name.path.at(-1)!, paths.map((path) => path.at(-1)!)];
    const elsewhere = paths[names.indexOf(wanted)];
    const hint = elsewhere
      ? ` Did you mean ${elsewhere.join('.')}?`
      : didYouMean(wanted, names) ||
        ` Put its CREATE TABLE above${names.length > 0 ? `, beside ${list(names, 'and', 6)}` : ''}.`;
    throw refusalAt(name, `The script has no table or view ${name.path.join('.')} at this point.${hint}`);
  }

  table(name: NameSyntax, use: string): Table {
    const entry = this.get(name);
    if ('table' in entry) return entry.table;
    throw refusalAt(name, `${use} needs a table, but ${name.path.at(-1)} is a view.`);
  }
}
