import { withLongNumbers } from '../base/long-numbers';
import { BadInput, type Problem } from '../base/problem';
import { isRow, type Row, type Value } from '../base/values';
import { didYouMean, list, quote } from '../base/words';
import { isNodeType, NODE_TYPES } from '../nodes/types';
import { parseJson } from './json';
import { masked } from './secrets';
import { FORMAT_VERSION, type Pipeline } from '../schema/pipeline';

/** The step from each format version to the next: the first reads version 1 and gives version 2. */
const MIGRATIONS: readonly ((older: Row) => Row)[] = [];

/** The fields that hold SQL, and so may hold secrets. */
const SCRIPTS = ['script', 'formerScript'];

type Where = Omit<Problem, 'message'>;

/**
 * Checks only what the canvas needs in order to draw the pipeline, so that unfinished work opens.
 * Its settings and wiring are for `checkPipeline`.
 */
export function parsePipeline(text: string): Pipeline {
  const json = text.replace(/^\uFEFF/, '');
  if (json.trim() === '') throw new BadInput({ message: 'The file is empty.' });
  const written = parseJson(json);
  demand(isRow(written), written, 'a pipeline: an object with "version", "nodes" and "edges"', {});
  const file = migrate(withExactRows(written, json));
  const { name, shelved = [], run, nodes, edges = [] } = file;
  demand(name === undefined || typeof name === 'string', name, 'text', { setting: ['name'] });
  for (const field of SCRIPTS) {
    const script = file[field];
    demand(script === undefined || typeof script === 'string', script, 'text', { setting: [field] });
  }
  demand(Array.isArray(shelved) && shelved.every(isRow), shelved, 'a list of sources', {
    setting: ['shelved'],
  });
  demand(run === undefined || isRow(run), run, 'an object', { setting: ['run'] });
  demand(Array.isArray(nodes), nodes, 'a list of nodes', { setting: ['nodes'] });
  demand(Array.isArray(edges), edges, 'a list of edges', { setting: ['edges'] });
  const ids = new Set<string>();
  nodes.forEach((node, index) => ids.add(checkNode(node, index, ids)));
  edges.forEach((edge, index) => checkEdge(edge, index, ids));
  return { ...file, edges } as Pipeline;
}

/** Long numbers in inline rows keep their digits, as in a file of rows. Every other field stays as it was written. */
function withExactRows(file: Row, json: string): Row {
  const exact = withLongNumbers(file, json);
  if (exact === file) return file;
  const lists = ['nodes', 'shelved'].filter((name) => Array.isArray(file[name]));
  const mended = (name: string): Value[] =>
    (file[name] as Value[]).map((node, index) =>
      isRow(node) && node.type === 'source' && node.events
        ? { ...node, events: (exact[name] as Row[])[index]!.events! }
        : node,
    );
  return { ...file, ...Object.fromEntries(lists.map((name) => [name, mended(name)])) };
}

function demand(holds: boolean, found: unknown, what: string, where: Where): asserts holds {
  if (holds) return;
  const message =
    found === undefined ? `This is missing. Give ${what}.` : `This must be ${what}, not ${quote(found)}.`;
  throw new BadInput({ ...where, message });
}

function migrate(file: Row): Row {
  const { version } = file;
  const where = { setting: ['version'] };
  const isVersion = typeof version === 'number' && Number.isInteger(version) && version >= 1;
  demand(isVersion, version, `the format's version, ${FORMAT_VERSION}`, where);
  if (version > FORMAT_VERSION) {
    const message = `The file has format version ${version}, which is newer than this Tidemark reads (${FORMAT_VERSION}). Update Tidemark to open it.`;
    throw new BadInput({ ...where, message });
  }
  const current = MIGRATIONS.slice(version - 1).reduce((older, step) => step(older), file);
  return { ...current, version: FORMAT_VERSION };
}

/** Gives its id. */
function checkNode(node: unknown, index: number, earlier: ReadonlySet<string>): string {
  demand(isRow(node), node, 'an object with an "id" and a "type"', { setting: ['nodes', index] });
  const { id, type, label, position } = node;
  const atId = { setting: ['nodes', index, 'id'] };
  demand(typeof id === 'string' && id !== '', id, 'a name in quotes', atId);
  if (earlier.has(id)) {
    throw new BadInput({ ...atId, message: `Two nodes have the id ${quote(id)}. Each needs its own.` });
  }
  const at = (setting: string): Where => ({ node: id, setting: [setting] });
  demand(typeof type === 'string', type, 'a node type such as "source"', at('type'));
  if (!isNodeType(type)) {
    const known = NODE_TYPES.map(({ name }) => name);
    const hint = didYouMean(type, known) || ` The types are ${list(known)}.`;
    throw new BadInput({ ...at('type'), message: `${quote(type)} is an unknown node type.${hint}` });
  }
  demand(label === undefined || typeof label === 'string', label, 'text', at('label'));
  const isPoint = isRow(position) && Number.isFinite(position.x) && Number.isFinite(position.y);
  demand(position === undefined || isPoint, position, 'a point such as {"x": 0, "y": 0}', at('position'));
  return id;
}

function checkEdge(edge: unknown, index: number, ids: ReadonlySet<string>): void {
  demand(isRow(edge), edge, 'an object with "from" and "to"', { edge: index });
  for (const end of ['from', 'to']) {
    const id = edge[end];
    const where = { edge: index, setting: [end] };
    demand(typeof id === 'string', id, 'the id of a node', where);
    if (!ids.has(id)) {
      throw new BadInput({ ...where, message: `There is no node ${quote(id)}.${didYouMean(id, [...ids])}` });
    }
  }
  for (const side of ['output', 'input']) {
    const port = edge[side];
    demand(port === undefined || typeof port === 'string', port, 'text', { edge: index, setting: [side] });
  }
}

// Fields are written in this order, with all others between the two lists, by name.
const FIRST = '$schema version name id type label kind fn field from output to'.split(' ');
const LAST = ['position', 'events', 'nodes', 'edges'];
/** These hold the user's own fields, whose order is that of the columns. */
const AS_WRITTEN = new Set(['events', 'set']);

/** The same pipeline always gives the same text, with one setting, inline row or edge on a line. It has no secret. */
export function serialisePipeline(pipeline: Pipeline): string {
  const text = block('{}', fieldsOf(pipeline), ([name, value]) => {
    if (SCRIPTS.includes(name)) return settingLines([name, masked(String(value))]);
    if (name === 'nodes') return `"nodes": ${block('[]', pipeline.nodes, settingsBlock)}`;
    return name === 'run' && isRow(value) ? `"run": ${settingsBlock(value)}` : settingLines([name, value]);
  });
  return `${text}\n`;
}

function settingsBlock(settings: object): string {
  return block('{}', fieldsOf(settings), settingLines);
}

function settingLines([name, value]: [string, unknown]): string {
  const write = (inner: unknown): string => oneLine(inner, AS_WRITTEN.has(name));
  const isTable = Array.isArray(value) && value.some(isRow);
  return `${JSON.stringify(name)}: ${isTable ? block('[]', value, write) : write(value)}`;
}

function block<Item>(brackets: '{}' | '[]', items: readonly Item[], write: (item: Item) => string): string {
  if (items.length === 0) return brackets;
  return `${brackets[0]}\n  ${items.map(write).join(',\n').replaceAll('\n', '\n  ')}\n${brackets[1]}`;
}

function oneLine(value: unknown, asWritten: boolean): string {
  if (Array.isArray(value)) return `[${value.map((item) => oneLine(item, asWritten)).join(', ')}]`;
  if (!isRow(value)) return JSON.stringify(value) ?? 'null';
  const fields = fieldsOf(value, asWritten).map(
    ([name, inner]) => `${JSON.stringify(name)}: ${oneLine(inner, asWritten)}`,
  );
  return fields.length === 0 ? '{}' : `{ ${fields.join(', ')} }`;
}

function fieldsOf(object: object, asWritten = false): [string, unknown][] {
  const fields = Object.entries(object).filter(([, value]) => value !== undefined);
  return asWritten ? fields : fields.sort(([a], [b]) => rank(a) - rank(b) || (a < b ? -1 : 1));
}

function rank(name: string): number {
  return FIRST.includes(name) ? FIRST.indexOf(name) - FIRST.length : LAST.indexOf(name) + 1;
}
