import { formatDuration } from '../base/duration';
import { formatTime } from '../base/time-text';
import { asText, identity, type Value } from '../base/values';
import { nameOf, type Pipeline } from '../schema/pipeline';
import { reprocessSetting } from '../graph/reprocess-settings';
import { runSettings } from '../schema/run-settings';
import type { Setting, Settings } from '../schema/settings';
import { nodeType } from '../nodes/types';
import { settingOf } from './lesson';

/** The settings that the forms offer for `run`, `reprocess` or a node's id. */
export function settingsOf(pipeline: Pipeline, owner: string): Settings {
  if (owner === 'run') return runSettings;
  const { control } = reprocessSetting.about;
  return owner === 'reprocess' && control.kind === 'variant'
    ? control.variants[settingOf(pipeline, 'reprocess.kind') as string]!.settings
    : nodeType(settingOf(pipeline, `${owner}.type`) as string)!.settings;
}

/** A setting that a lesson names as `OWNER.FIELD`, in the words of its form. */
export class NamedSetting {
  private readonly owner: string;
  private readonly setting: Setting<unknown>;

  constructor(
    pipeline: Pipeline,
    private readonly name: string,
  ) {
    const [owner, field] = name.split('.') as [string, string];
    this.owner = owner;
    this.setting = settingsOf(pipeline, owner)[field]!;
  }

  /** `Engine`, `Delay of watermark`. */
  labelIn({ nodes }: Pipeline): string {
    const node = nodes.find(({ id }) => id === this.owner);
    return `${this.setting.about.label}${node ? ` of ${nameOf(node)}` : ''}`;
  }

  /** Whether a pipeline has this value, however each is written and whether or not it is the default. */
  is(value: unknown, pipeline: Pipeline): boolean {
    return identity(this.read(value)) === identity(this.read(settingOf(pipeline, this.name)));
  }

  /** Undefined for a value with parts, which no few words can give. */
  textIn(pipeline: Pipeline): string | undefined {
    const value = this.read(settingOf(pipeline, this.name));
    const { control, unset } = this.setting.about;
    if (value === null) return unset;
    if (control.kind === 'choice') return control.options[value as string];
    if (control.kind === 'duration') return formatDuration(value as number);
    if (control.kind === 'instant') return formatTime(value as number, { zone: 'UTC', dated: false });
    if (control.kind === 'toggle') return value ? 'on' : 'off';
    return typeof value === 'object' ? undefined : asText(value);
  }

  private read(written: unknown): Value {
    // Through JSON, since a setting that is left out may be read as undefined at any depth.
    return JSON.parse(JSON.stringify(this.setting.schema.safeParse(written).data ?? null)) as Value;
  }
}
