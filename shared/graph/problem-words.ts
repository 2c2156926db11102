import { formatPath, type Problem, type SettingPath } from '../base/problem';
import { isRow } from '../base/values';
import { list } from '../base/words';
import { NODE_TYPES, nodeType } from '../nodes/types';
import { valueAt } from '../schema/edits';
import { nameOf, type Pipeline } from '../schema/pipeline';
import { reprocessSetting } from './reprocess-settings';
import { runSettings } from '../schema/run-settings';
import type { Setting, Settings } from '../schema/settings';

// A problem as the screen says it, by the labels of nodes and forms. `describeProblem` says it by the file's paths.

const SPEAKS_OF_SETTING = /^This (?=(?:is|must|needs|nests) )/;

interface Labelled {
  about: Setting<unknown>['about'];
  label: string;
  /** The group or list item that it is in, since labels such as "After" and "Of" mean little alone. */
  within?: string;
}

function labelIn(
  settings: Settings,
  [name = '', ...rest]: SettingPath,
  written: unknown,
): Labelled | undefined {
  if (!Object.hasOwn(settings, name)) return undefined;
  const { about } = settings[name]!;
  const { control, label } = about;
  const value = valueAt(written, [name]);
  const [step] = rest;
  if (control.kind === 'variant') {
    const fitting = Object.entries(control.variants).filter(([kind]) => !isRow(value) || value.kind === kind);
    const inner = fitting.map(([, variant]) => labelIn(variant.settings, rest, value)).find(Boolean);
    return inner ?? { about, label };
  }
  if (step === undefined) return { about, label };
  if (control.kind === 'assignments') return { about, label: String(step), within: label };
  const own = typeof step === 'number' ? `${label} no. ${step + 1}` : label;
  const inner =
    control.kind === 'group'
      ? labelIn(control.settings, rest, value)
      : control.kind === 'list'
        ? labelIn(control.settings, rest.slice(1), valueAt(value, [step]))
        : undefined;
  return inner ? { within: own, ...inner } : { about, label: own };
}

/** Where the node is not known, a setting has a label only if all the types that have it agree on one. */
function labelOf(path: SettingPath, id: string | undefined, pipeline?: Pipeline): Labelled | undefined {
  if (path[0] === 'run') return labelIn(runSettings, path.slice(1), pipeline?.run);
  if (path[0] === 'reprocess')
    return path.length > 1 ? labelIn({ reprocess: reprocessSetting }, path, pipeline) : undefined;
  const node = pipeline?.nodes.find((each) => each.id === id);
  const type = node && nodeType(node.type);
  const found = (type ? [type] : NODE_TYPES).flatMap(({ settings }) => labelIn(settings, path, node) ?? []);
  return found.every(({ label }) => label === found[0]!.label) ? found[0] : undefined;
}

function remedyInWords({ node, remedy }: Problem, pipeline?: Pipeline): string {
  const labelled = remedy && labelOf(remedy.setting, node, pipeline);
  if (!remedy || !labelled) return '';
  const { control } = labelled.about;
  const name = `“${labelled.label}”${remedy.setting[0] === 'run' ? " in the run's settings" : ''}`;
  const values = remedy.values.map((value) =>
    control.kind === 'choice' ? control.options[String(value)]! : String(value),
  );
  return control.kind === 'toggle'
    ? ` Turn ${remedy.values[0] ? 'on' : 'off'} ${name}.`
    : ` Set ${name} to ${list(values, 'or')}.`;
}

/** `place` is what comes before the setting. */
function inWords(problem: Problem, pipeline: Pipeline | undefined, place: string): string {
  const { setting, message, file } = problem;
  const labelled = setting && labelOf(setting, problem.node, pipeline);
  // What is wrong inside an event file is about that file, not about the setting that names it.
  const own = labelled?.about.control.kind === 'file' && file !== undefined ? undefined : labelled;
  // What no form shows can only be mended in the file, so there its path is the right name.
  const path = setting && !labelled && setting[0] !== 'reprocess' ? formatPath(setting) : undefined;
  const name = own ? `“${own.label}”${own.within ? ` in ${own.within}` : ''}` : path;
  const isSubject = name !== undefined && SPEAKS_OF_SETTING.test(message);
  const where = [
    place,
    !isSubject && name,
    problem.character !== undefined && !isSubject && `character ${problem.character + 1}`,
    file,
    problem.place,
  ].filter(Boolean);
  const cause = isSubject ? name + message.slice('This'.length) : message;
  return `${where.length > 0 ? `${where.join(', ')}: ` : ''}${cause}${remedyInWords(problem, pipeline)}`;
}

/** A problem with its node or wire named. `pipeline` is the one that it was found in. */
export function problemInWords(problem: Problem, pipeline?: Pipeline): string {
  const nameFor = (id: string): string =>
    nameOf(pipeline?.nodes.find((node) => node.id === id) ?? { id, type: '' });
  const { node, edge, inV1 } = problem;
  const wire = edge === undefined || inV1 ? undefined : pipeline?.edges[edge];
  const place = [
    inV1 && 'v1',
    node !== undefined && nameFor(node),
    edge !== undefined && (wire ? `${nameFor(wire.from)} → ${nameFor(wire.to)}` : `edge ${edge + 1}`),
  ];
  return inWords(problem, pipeline, place.filter(Boolean).join(', '));
}

/** The same for a place that already shows the node or wire, such as its card. */
export function causeInWords(problem: Problem, pipeline?: Pipeline): string {
  return inWords(problem, pipeline, '');
}
