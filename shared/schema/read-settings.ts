import type { Problem, SettingPath } from '../base/problem';
import { isRow } from '../base/values';
import { didYouMean, quote } from '../base/words';
import { schemaOf, type Parsed, type Settings } from './settings';

/** Settings as a file writes them, read; or what is wrong with them. */
export function readSettings<S extends Settings>(
  settings: S,
  written: unknown,
): { parsed?: Parsed<S>; problems: Problem[] } {
  const result = schemaOf(settings).safeParse(written);
  if (result.success) return { parsed: result.data, problems: [] };
  return {
    problems: result.error.issues.map(({ message, path }) => ({ message, setting: path as SettingPath })),
  };
}

export function unknownField(name: string, known: readonly string[], path: SettingPath = []): Problem {
  const message = `This version does not know ${quote(name)}, so it is kept but has no effect.`;
  return { message: message + didYouMean(name, known), setting: [...path, name] };
}

/** A notice for each field that `settings` and `alsoKnown` do not name, at any depth. */
export function unknownFields(
  settings: Settings,
  written: unknown,
  alsoKnown: readonly string[] = [],
  path: SettingPath = [],
): Problem[] {
  if (!isRow(written)) return [];
  return Object.entries(written).flatMap(([name, value]) => {
    if (alsoKnown.includes(name)) return [];
    if (!Object.hasOwn(settings, name))
      return [unknownField(name, [...Object.keys(settings), ...alsoKnown], path)];
    const { control } = settings[name]!.about;
    const inner = [...path, name];
    if (control.kind === 'group') return unknownFields(control.settings, value, [], inner);
    if (control.kind === 'list' && Array.isArray(value)) {
      return value.flatMap((item, index) => unknownFields(control.settings, item, [], [...inner, index]));
    }
    const kind = isRow(value) ? value.kind : undefined;
    if (control.kind !== 'variant' || typeof kind !== 'string' || !Object.hasOwn(control.variants, kind))
      return [];
    return unknownFields(control.variants[kind]!.settings, value, ['kind'], inner);
  });
}
