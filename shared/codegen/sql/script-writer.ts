import { BadInput, type SettingPath } from '../../base/problem';
import { sqlName, sqlText } from '../../expression/sql/words';
import type { Table } from '../../input/events';
import { isStateful, type GraphNode } from '../../schema/graph';
import type { RunInput } from '../../trace/run-input';
import { mapped, typeOf, type Relation, type Shape } from './relation';
import {
  cast,
  clause,
  Column,
  comment,
  freeName,
  lines,
  oneLine,
  render,
  sql,
  type Sql,
  type Term,
} from './text';

/** Options of a table, or settings of a job. One that is undefined is left out. */
export type Options = Record<string, string | undefined>;

/** Where the script's tables are. */
export interface Target {
  connector: 'kafka' | 'filesystem';
  brokers?: string;
  /** The job's name in consumer groups and transactions. */
  id: string;
  /** What an earlier script said of where a table is. */
  addressOf: (table: string) => Options;
}

/** Writes the SELECT list of a view. For a UNION, `pick` gives one input's term for each. */
export type Select = (pick?: (term: Term) => Term) => Sql;

/** What a node's settings need and SQL cannot say. `what` starts a sentence. */
export function onlyInJava(node: GraphNode, what: string, setting?: SettingPath): BadInput {
  const message = `${what} cannot be said in Flink SQL. Export the job as Java, which has it`;
  return new BadInput({ node: node.id, setting, message: `${message}.`, inFile: `${message}: --to flink.` });
}

/** Collects the statements of a script. */
export class ScriptWriter {
  /** The tables that it reads, each with the source whose rows it has. */
  readonly tables = new Map<string, GraphNode>();
  /** By sink, its table, and the columns that this has only for the key of its messages. */
  readonly sinks = new Map<GraphNode, { table: string; added: string[] }>();
  /** Where SQL's rules are not a node's, so that some rows would get other results. */
  readonly caveats: { node: GraphNode; text: string }[] = [];
  /** What else the user must know before they submit it. */
  readonly notes = new Set<string>();
  /** Called once all statements have been tried, to choose by what they read. */
  readonly choices: (() => void)[] = [];
  /** The parts of a dump's envelope that a table cannot read. */
  readonly unread = new Set<string>();
  readonly inserts: Sql[] = [];
  private readonly statements: { node: GraphNode; text: Sql }[] = [];
  private readonly settings = new Map<string, { value?: string; node?: GraphNode }>();
  private readonly relations = new Map<GraphNode, Relation>();
  private readonly names = new Set<string>();

  /** `files` has each source's rows as they are written, by its index. */
  constructor(
    readonly run: RunInput,
    readonly files: ReadonlyMap<number, Table>,
    readonly target: Target,
  ) {
    for (const node of run.graph.nodes)
      if (node.type.outputs === 'none') this.sinks.set(node, { table: this.name(node.id), added: [] });
  }

  /** A free name for a table or a view. */
  name(wanted: string): string {
    return freeName(oneLine(wanted), this.names);
  }

  inputsOf(node: GraphNode): Relation[] {
    return node.inputs.map(({ from, late }) => {
      if (late) throw onlyInJava(from, 'A late output');
      const input = this.outputOf(from)!;
      if (input.order && (isStateful(node) || node.inputs.length > 1))
        throw new BadInput({
          node: input.order.node.id,
          message: `Flink SQL sorts only the rows of an INSERT, so ${node.name} would not get them in order. Make the sort the last step before its own sink.`,
        });
      return input;
    });
  }

  outputOf(node: GraphNode): Relation | undefined {
    return this.relations.get(node);
  }

  output(node: GraphNode, relation: Relation): void {
    this.relations.set(node, relation);
  }

  caveat(node: GraphNode, text: string): void {
    this.caveats.push({ node, text });
  }

  /** A SET that a node cannot do without. `what` names it, for when another node needs another value. */
  require(node: GraphNode, key: string, value: string | undefined, what: string): void {
    const other = this.settings.get(key);
    if (other?.node && other.value !== value)
      throw new BadInput({
        node: node.id,
        message: `A script has one ${what} for the whole job, and ${other.node.name} needs another than this node. Give them the same.`,
      });
    this.settings.set(key, { value, node });
  }

  /** A SET that holds unless a node requires another value. */
  prefer(key: string, value: string | undefined): void {
    if (!this.settings.has(key)) this.settings.set(key, { value });
  }

  setting(key: string): string | undefined {
    return this.settings.get(key)?.value;
  }

  statement(node: GraphNode, text: Sql): void {
    const caveats = (): Sql =>
      this.statements.findLast((each) => each.node === node)?.text === whole
        ? this.caveats.flatMap((each) => (each.node === node ? `${comment(each.text)}\n` : []))
        : '';
    const whole = [caveats, text];
    this.statements.push({ node, text: whole });
  }

  /** `columns` has the lines between the brackets. */
  table(node: GraphNode, name: string, columns: () => Sql[], options: () => Options): void {
    const block = (items: readonly Sql[]): string => items.map((item) => `  ${render(item)}`).join(',\n');
    const body = (): Sql => block(columns());
    const said = (): Sql => block(optionLines(options()));
    this.statement(node, sql`CREATE TABLE ${sqlName(name)} (\n${body}\n) WITH (\n${said}\n);`);
  }

  /** A view that is a node's output, or with `part`, one that prepares its input. It selects what is computed there or read later. */
  view(
    node: GraphNode,
    shape: Shape,
    query: (select: Select) => Sql,
    part?: string,
    avoid: readonly string[] = [],
  ): Relation {
    const names = new Set(avoid);
    const paths: (readonly string[])[] = [];
    mapped(shape, (term, path) => (paths.push(path), term));
    const items: { term: Term; column: Column; isShown: boolean }[] = [];
    const own = mapped(shape, (term, path, isField) => {
      const isAlone = paths.filter((other) => other.at(-1) === path.at(-1)).length === 1;
      const wanted = path.length > 1 && !isAlone ? path.join('_') : path.at(-1)!;
      const column = new Column(freeName(columnName(wanted), names), typeOf(term), term.attribute);
      items.push({ term, column, isShown: isField && term.name === undefined && path.length === 1 });
      return column;
    });
    for (const name of avoid) names.delete(name);
    const select: Select =
      (pick = (term) => term) =>
      () => {
        const needed = items.filter(({ column, isShown }) => isShown || column.isRead);
        const chosen = needed.length > 0 ? needed : items.slice(0, 1);
        return clause(
          'SELECT',
          chosen.map(({ term, column }) => selected(pick(term), column)),
        );
      };
    return this.viewOf(node, { ...own, names }, query(select), part);
  }

  /** A view with all the columns of its input. */
  viewOf(node: GraphNode, input: Omit<Relation, 'from'>, query: Sql, part?: string): Relation {
    const from = sqlName(this.name(part === undefined ? node.name : `${node.name} ${part}`));
    this.statement(node, sql`CREATE VIEW ${from} AS\n${query};`);
    const relation = { ...input, from };
    if (part === undefined) this.output(node, relation);
    return relation;
  }

  /** The script's parts in order, each with the node that it is for. */
  written(): { node?: GraphNode; text: string }[] {
    const inserts = this.inserts.map((insert) => sql`${insert};`);
    const job =
      inserts.length > 1
        ? ['EXECUTE STATEMENT SET BEGIN', ...inserts.map((insert) => ['\n\n', insert]), '\n\nEND;']
        : inserts;
    const all = [...this.statements, { node: undefined, text: job }];
    // A statement knows which of its columns are read once those after it are written.
    const write = (): { node?: GraphNode; text: string }[] =>
      all
        .toReversed()
        .map(({ node, text }) => ({ node, text: render(text) }))
        .reverse();
    write();
    for (const choose of this.choices) choose();
    const settings = Object.fromEntries(Array.from(this.settings, ([key, { value }]) => [key, value]));
    return [{ text: render(lines(...optionLines(settings).map((line) => `SET ${line};`))) }, ...write()];
  }
}

export function optionLines(options: Options): string[] {
  return Object.entries(options).flatMap(([key, value]) =>
    value === undefined ? [] : `${sqlText(key)} = ${sqlText(value)}`,
  );
}

/** A dot in a column's name would read as a path. */
const columnName = (field: string): string =>
  oneLine(field.replace(/^(?:(?:left|right)\.)+/, '')).replaceAll('.', '_');

/** An item of a SELECT list. */
export function selected(term: Term, column: Pick<Column, 'name' | 'type'>): string {
  const text = render((term.type.kind === 'NULL' ? cast(term, column.type) : term).sql);
  const name = sqlName(column.name);
  return text === name || (term.name !== undefined && text.endsWith(`.${name}`))
    ? text
    : `${text} AS ${name}`;
}
