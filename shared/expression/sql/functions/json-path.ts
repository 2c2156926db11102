import { LimitReached } from '../failure';
import { JsonNumber, parseJson, type Json } from './json-text';

/** From a value to those inside it. Undefined if it has nothing of the kind. */
type Step = (json: Json) => Json[] | undefined;

export interface JsonPath {
  lax: boolean;
  /** Undefined if the path is not well formed. */
  steps?: { step: Step; several: boolean }[];
}

const SEGMENT =
  /(\.\.|\.)?(?:\[\s*(?:'([^']*)'|"([^"]*)"|(\*|[\d\s,:-]+))\s*\]|(length\(\)|size\(\)|[^.[\s()]+))/y;

const childrenOf: Step = (json) =>
  json instanceof Map ? [...json.values()] : Array.isArray(json) ? json : undefined;

const member =
  (name: string): Step =>
  (json) =>
    json instanceof Map && json.has(name) ? [json.get(name)!] : undefined;

function elements(written: string): Step {
  const bounds = written.split(':').map((bound) => (bound.trim() === '' ? undefined : Number(bound)));
  const indexes = written.split(',').map(Number);
  return (json) => {
    if (!Array.isArray(json)) return undefined;
    if (bounds.length > 1) return json.slice(bounds[0], bounds[1]);
    return indexes.map((index) => json.at(index)).filter((item) => item !== undefined);
  };
}

const lengthOf: Step = (json) => {
  const children = childrenOf(json);
  return [children ? new JsonNumber(String(children.length)) : null];
};

function anywhere(step: Step): Step {
  const within = (json: Json): Json[] => [...(step(json) ?? []), ...(childrenOf(json) ?? []).flatMap(within)];
  return within;
}

/** A path is strict unless it says "lax". Throws `LimitReached` for a filter or a function. */
export function parsePath(written: string): JsonPath {
  const [, mode = '', body = ''] = /^\s*(?:(lax|strict)\s+)?([^]*)$/i.exec(written)!;
  const lax = mode.toLowerCase() === 'lax';
  const path = /^[$@]/.test(body) ? body.trim().slice(1) : `.${body.trim()}`;
  const steps: JsonPath['steps'] = [];
  for (SEGMENT.lastIndex = 0; SEGMENT.lastIndex < path.length;) {
    const [whole, dots, single, double, listed, bare] = SEGMENT.exec(path) ?? [];
    if (whole === undefined || (bare && !dots)) {
      if (/\[\s*\?|\w\(|['"]\s*,/.test(path))
        throw new LimitReached('a JSON path with a filter, a function or a list of names');
      return { lax };
    }
    const all = (listed ?? bare) === '*';
    const step = all
      ? childrenOf
      : listed
        ? elements(listed)
        : bare?.endsWith(')')
          ? lengthOf
          : member((single ?? double ?? bare)!);
    steps.push({
      step: dots === '..' ? anywhere(step) : step,
      several: all || dots === '..' || /[,:]/.test(listed ?? ''),
    });
  }
  if (steps.filter(({ several }) => several).length > 1 && path.split('..').length > 2)
    throw new LimitReached('a JSON path with more than one ..');
  return { lax, steps };
}

/** What the path leads to: a list if it can lead to several. Null is for nothing in a lax path, and undefined for an error. */
export function follow({ lax, steps }: JsonPath, text: string): Json | undefined {
  const root = parseJson(text);
  const nothing = lax ? null : undefined;
  if (!steps) return undefined;
  if (root === undefined) return nothing;
  let [found, isList] = [[root], false];
  for (const { step, several } of steps) {
    const next = found.map(step);
    if (!isList && !lax && next[0] === undefined) return undefined;
    found = next.flatMap((values) => values ?? []);
    isList ||= several;
  }
  return isList ? found : (found[0] ?? nothing);
}
