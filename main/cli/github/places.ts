import { readFileSync, statSync } from 'node:fs';
import { visit } from 'jsonc-parser';
import type { Problem, SettingPath, TextRange } from '../../../shared/base/problem';
import { planScript, positionIn, rangeOf } from '../../../shared/sql/read';
import { decode, isScriptFile } from '../../host/pipeline-file';

/** Counted from 1, with its end included. The names are those of an annotation's properties. */
export interface Span {
  line: number;
  endLine?: number;
  col?: number;
  endColumn?: number;
}

/** A problem or a finding. Its `line` is one of the script. */
type Subject = Partial<Problem> & { line?: number };
type Finder = (subject: Subject) => Span | undefined;

/** Finds where things stand in a script or a pipeline file. The file is read only if that is needed. */
export function placesIn(file: string): Finder {
  let find: Finder | undefined;
  return (subject) => {
    const { node, edge, setting, inScript, line } = subject;
    if ((node ?? edge ?? setting ?? inScript ?? line) === undefined) return statedPlace(subject);
    // A pipe cannot be read again.
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
    find ??= (isScriptFile(file) ? inSql : inJson)(decode(readFileSync(file)));
    return find(subject);
  };
}

/** Of text that could not be decoded or parsed. */
function statedPlace({ file, place = '' }: Subject): Span | undefined {
  const [, line, column] = (file === undefined && /^line (\d+)(?:, column (\d+))?$/.exec(place)) || [];
  return line ? { line: Number(line), ...(column && { col: Number(column) }) } : undefined;
}

function spanOf(text: string, { from, to }: TextRange): Span {
  const [first, last] = [positionIn(text, from), positionIn(text, Math.max(from, to - 1))];
  // GitHub takes columns only within one line.
  const columns = first.line === last.line && { col: first.column, endColumn: last.column };
  return { line: first.line, endLine: last.line, ...columns };
}

function inSql(script: string): Finder {
  return (subject) => {
    const note = planScript(script).plan?.notes.find(
      ({ message, at }) => message === subject.message && positionIn(script, at.from).line === subject.line,
    );
    const range = subject.inScript ?? note?.at ?? rangeOf(script, subject);
    const span = range && spanOf(script, range);
    return subject.line === undefined || subject.line === span?.line ? span : { line: subject.line };
  };
}

function inJson(json: string): Finder {
  const ranges = new Map<string, TextRange>();
  const nodes = new Map<unknown, SettingPath>();
  const note = (path: SettingPath, from: number, length: number): void =>
    void ranges.set(JSON.stringify(path), { from, to: from + length });
  visit(json, {
    // Inline rows may be millions, and nothing is about one of them.
    onArrayBegin: (_from, _length, _line, _column, path) => path().at(-1) !== 'events',
    // The parser stops skipping only if it has these.
    onArrayEnd() {},
    onObjectEnd() {},
    onObjectBegin(from, length, _line, _column, path) {
      if (typeof path().at(-1) === 'number') note(path(), from, length);
    },
    onObjectProperty: (name, from, length, _line, _column, path) => note([...path(), name], from, length),
    onLiteralValue(value, _from, _length, _line, _column, path) {
      const [list, index, name] = path();
      if (list === 'nodes' && name === 'id') nodes.set(value, [list, index!]);
    },
  });

  /** The nearest first: a setting that is missing is told at what should hold it. */
  function pathsTo({ node, edge, setting = [], inScript, inV1, line }: Subject): SettingPath[] {
    const within = (owner: SettingPath): SettingPath[] =>
      setting.map((_, cut) => [...owner, ...setting.slice(0, setting.length - cut)]);
    if (inV1) return [['reprocess', 'before']];
    if (edge !== undefined) return [...within(['edges', edge]), ['edges', edge]];
    const owner = nodes.get(node);
    if (owner) return [...within(owner), [...owner, 'id']];
    return (node ?? inScript ?? line) === undefined ? within([]) : [['script']];
  }

  return (subject) => {
    const range = pathsTo(subject)
      .map((path) => ranges.get(JSON.stringify(path)))
      .find(Boolean);
    return range && spanOf(json, range);
  };
}
