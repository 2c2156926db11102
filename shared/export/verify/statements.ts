import type { TextRange } from '../../base/problem';
import { tokenize } from '../../expression/sql/tokens';
import { parseScript } from '../../sql/parse';
import type { Option, Statement } from '../../sql/parse/syntax';
import { Catalog } from '../../sql/resolve/catalog';

/** A script as a Flink session can take it. It has no statement that loads code or names a catalog's server. */
export interface Session {
  /** Each is one statement or, for a statement set, its inserts. */
  steps: TextRange[][];
  /** The catalogs and databases that it takes for granted. */
  databases: [catalog: string, database: string][];
  /** The SETs that it has, and those that were left out. */
  passed: Option[];
  withheld: Option[];
}

export function sessionOf(script: string, passes: (setting: string) => boolean): Session {
  const steps = new Map<number, TextRange[]>();
  const databases = new Map<string, Session['databases'][number]>();
  const [passed, withheld]: [Option[], Option[]] = [[], []];
  const catalog = new Catalog();
  const made = new Set<string>();

  const need = (path: string[]): unknown =>
    databases.set(JSON.stringify(path.slice(0, 2)), [path[0]!, path[1]!]);
  const idOf = (name: Parameters<Catalog['pathOf']>[0], temporary: boolean): string =>
    JSON.stringify([temporary, catalog.pathOf(name)]);
  function isPassed(statement: Statement): boolean {
    switch (statement.kind) {
      case 'function':
        return false;
      case 'set':
        (passes(statement.option.key) ? passed : withheld).push(statement.option);
        return passes(statement.option.key);
      case 'reset':
        return statement.key === undefined || passes(statement.key);
      case 'use':
        catalog.use(statement.name, statement.catalog);
        need(catalog.pathOf({ ...statement.name, path: [''] }));
        return true;
      case 'table':
      case 'view':
        need(catalog.pathOf(statement.name));
        made.add(idOf(statement.name, statement.creation.temporary));
        return true;
      // A new session has nothing that an earlier script made.
      case 'drop':
        return made.delete(idOf(statement.name, statement.temporary));
      default:
        return true;
    }
  }

  for (const statement of parseScript(script)) {
    if (!isPassed(statement)) continue;
    // The inserts of a set all start where it does.
    const step = steps.get(statement.from) ?? [];
    const rest = { from: step.at(-1)?.to ?? statement.from, to: statement.to };
    const first =
      statement.kind === 'insert' ? tokenize(script, rest).find(({ key }) => key === 'INSERT')! : rest;
    steps.set(statement.from, [...step, { from: first.from, to: rest.to }]);
  }
  return { steps: [...steps.values()], databases: [...databases.values()], passed, withheld };
}
