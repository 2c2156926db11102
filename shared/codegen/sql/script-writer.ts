import { BadInput } from '../../base/problem';
import { quote } from '../../base/words';
import { sqlName } from '../../expression/sql/words';
import type { Table } from '../../input/events';
import { isStateful, upstreamOf, type GraphNode } from '../../schema/graph';
import type { RunInput } from '../../trace/run-input';
import { Names } from '../java';
import { onlyInJava } from '../refusals';
import { MISSING, type Relation, type Shape } from './relation';
import { selectList, type Select, type Selecting } from './select-list';
import { JobSettings, optionLines, type Options } from './settings';
import { comment, freeName, indented, joined, oneLine, render, sql, type Sql } from './text';

export interface FormerTable {
  options: Options;
  /** Whether its node has been given a setting that they do not say. */
  isEdited: boolean;
}

/** Where the script's tables are. */
export interface Target {
  connector: 'kafka' | 'filesystem';
  brokers?: string;
  /** The job's name in consumer groups and transactions. */
  id: string;
  /** Tells it from another job of that name. */
  digest: string;
  /** By the id of a source or a sink that came from an earlier script. */
  former: ReadonlyMap<string, FormerTable>;
}

/** A statement, with the node that it is for. */
export interface Written {
  node?: GraphNode;
  text: string;
}

interface Statement {
  node: GraphNode;
  /** A `step` is a view that stands in the WITH of each INSERT that needs it. */
  kind: 'table' | 'view' | 'step' | 'insert';
  text: Sql;
}

/** Collects the statements of a script. */
export class ScriptWriter {
  readonly settings = new JobSettings();
  /** The tables that it reads, each with the source whose rows it has. */
  readonly tables = new Map<string, GraphNode>();
  /** The topics that those read. */
  readonly topics = new Set<string>();
  /** By the name of a table, what stands for it in a topic's name, a path and an id. */
  readonly slugs = new Map<string, string>();
  /** The table that each sink is. */
  readonly sinks = new Map<GraphNode, string>();
  /** Where SQL's rules are not a node's, so that some rows would get other results. */
  readonly caveats: { node: GraphNode; text: string }[] = [];
  /** What else the user must know before they submit it. */
  readonly notes = new Set<string>();
  /** Called once all statements have been tried, to choose by what they read. */
  readonly choices: (() => void)[] = [];
  /** The nodes that Flink cannot read in a view, nor any step after them. */
  readonly outOfViews = new Set<GraphNode>();
  /** The nodes whose results Flink takes for changing, even where they never do. */
  readonly changing = new Set<GraphNode>();
  private readonly statements: Statement[] = [];
  private readonly relations = new Map<GraphNode, Relation>();
  private readonly names = new Set<string>();
  private readonly freeSlugs = new Names();

  /** `files` has each source's rows as they are written, by its index. */
  constructor(
    readonly run: RunInput,
    readonly files: ReadonlyMap<number, Table>,
    readonly target: Target,
  ) {
    for (const node of run.graph.nodes)
      if (node.type.outputs === 'none') this.sinks.set(node, this.name(node.id));
  }

  /** A free name for a table or a view. */
  name(wanted: string): string {
    const name = freeName(oneLine(wanted), this.names);
    this.slugs.set(name, this.freeSlugs.slug(name));
    return name;
  }

  inputsOf(node: GraphNode): Relation[] {
    return node.inputs.map(({ from, late }) => {
      if (late) throw onlyInJava(from, 'A late output');
      const input = this.outputOf(from)!;
      if (input.order && (isStateful(node) || node.inputs.length > 1))
        throw new BadInput({
          node: input.order.node.id,
          message: `Flink SQL sorts only the rows of an INSERT, so ${node.name} would not get them in order. Make the sort the last step before a sink of its own.`,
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

  /** It stands above the node's statement too. */
  caveat(node: GraphNode, text: string): void {
    if (!this.caveats.some((each) => each.node === node && each.text === text))
      this.caveats.push({ node, text });
  }

  /** `columns` has the lines between the brackets. */
  table(node: GraphNode, name: string, columns: () => Sql[], options: () => Options): void {
    const block = (items: () => readonly Sql[]): Sql => indented(() => joined(items(), ',\n'));
    const said = block(() => optionLines(options()));
    this.add(node, 'table', sql`CREATE TABLE ${sqlName(name)} (\n${block(columns)}\n) WITH (\n${said}\n);`);
  }

  /** A view that is a node's output, or with `part`, one that prepares its input. */
  view(
    node: GraphNode,
    shape: Shape,
    query: (select: Select) => Sql,
    { part, ...selecting }: Selecting & { part?: string } = {},
  ): Relation {
    for (const [name, part] of shape.record.fields)
      if (part === MISSING)
        this.caveat(
          node,
          `${node.name} takes ${quote(name)} from a field that none of your rows has, so in the script it is always NULL.`,
        );
    const { selects, select } = selectList(shape, selecting);
    return this.viewOf(node, selects, query(select), part);
  }

  /** The same for a query that selects all the columns of its input. */
  viewOf(node: GraphNode, input: Omit<Relation, 'from'>, query: Sql, part?: string): Relation {
    const from = sqlName(this.name(part === undefined ? node.name : `${node.name} ${part}`));
    if (this.outOfViews.size > 0 && [node, ...upstreamOf(node)].some((each) => this.outOfViews.has(each)))
      this.add(node, 'step', sql`${from} AS (\n${indented(query)}\n)`);
    else this.add(node, 'view', sql`CREATE VIEW ${from} AS\n${query};`);
    const relation = { ...input, from };
    if (part === undefined) this.output(node, relation);
    return relation;
  }

  /** Writes one of a sink's inputs, which comes `from` a node. */
  insert(sink: GraphNode, from: GraphNode, query: Sql): void {
    const before = new Set([from, ...upstreamOf(from)]);
    const steps = this.statements.filter(({ node, kind }) => kind === 'step' && before.has(node));
    const body = (): string => {
      const texts = inOrder([...steps.map(({ text }) => text), query]);
      const last = texts.pop()!;
      return texts.length > 0 ? `WITH\n${texts.join(',\n')}\n${last}` : last;
    };
    this.statements.push({
      node: sink,
      kind: 'insert',
      text: sql`INSERT INTO ${sqlName(this.sinks.get(sink)!)}\n${body};`,
    });
  }

  /** Settings, then tables, views and inserts. */
  written(): Written[] {
    const statements = this.statements.filter(({ kind }) => kind !== 'step');
    const write = (): string[] => inOrder(statements.map(({ text }) => text));
    write();
    for (const choose of this.choices) choose();
    const all = write().map((text, at) => ({ ...statements[at]!, text }));
    const [tables, views, inserts] = (['table', 'view', 'insert'] as const).map((kind) =>
      all.filter((each) => each.kind === kind),
    );
    const job =
      inserts!.length > 1
        ? [{ text: 'EXECUTE STATEMENT SET BEGIN' }, ...inserts!, { text: 'END;' }]
        : inserts!;
    const settings = optionLines(this.settings.values).map((line) => `SET ${line};`);
    return [{ text: settings.join('\n') }, ...tables!, ...views!, ...job];
  }

  private add(node: GraphNode, kind: Statement['kind'], text: Sql): void {
    const isLast = (): boolean =>
      this.statements.findLast((each) => each.node === node && each.kind !== 'insert') === statement;
    const caveats = (): Sql =>
      this.caveats.flatMap((each) => (each.node === node && isLast() ? `${comment(each.text)}\n` : []));
    const statement = { node, kind, text: [caveats, text] };
    this.statements.push(statement);
  }
}

/** A query knows which of its columns are read once those after it have been written. */
function inOrder(queries: readonly Sql[]): string[] {
  return queries
    .toReversed()
    .map((query) => render(query))
    .reverse();
}
