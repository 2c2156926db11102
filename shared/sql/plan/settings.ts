import { didYouMean } from '../../base/words';
import { Zone } from '../../base/zone';
import { refusalAt } from '../../expression/sql/syntax';
import {
  IDLE_TIMEOUT,
  MATERIALIZE,
  REPEATS_CHANGES,
  STATE_TTL,
  TIME_ZONE,
  WATERMARK_INTERVAL,
} from '../../schema/flink-options';
import { KEY_GROUPS } from '../../schema/run-settings';
import type { Option } from '../parse/syntax';
import { optionIn } from '../resolve/table';
import { durationText } from '../../expression/sql/lengths';
import type { Lever, Levers } from './drawing';
import { choiceIn, durationIn, integerIn, isOn, timeoutIn } from './options';

const NULL_ENFORCER = 'table.exec.sink.not-null-enforcer';

interface RunSetting {
  /** The last one that the script sets counts. */
  keys: string[];
  read(option: Option | undefined): unknown;
  write?: (value: never) => string;
}

const checkpointing = (...names: string[]): string[] =>
  names.map((name) => `execution.checkpointing.${name}`);

/** The settings of a run that a script decides. */
export const RUN_SETTINGS: Readonly<Record<string, RunSetting>> = {
  parallelism: {
    keys: ['parallelism.default', 'table.exec.resource.default-parallelism'],
    read: (option) => (option?.value.text === '-1' ? undefined : integerIn(option, 1, KEY_GROUPS)),
  },
  checkpointEvery: { keys: checkpointing('interval'), read: timeoutIn, write: durationText },
  checkpointTimeout: { keys: checkpointing('timeout'), read: timeoutIn, write: durationText },
  tolerableFailures: {
    keys: checkpointing('tolerable-failed-checkpoints'),
    read: (option) => integerIn(option, 0, 2 ** 31) && Math.min(1e6, Number(option!.value.text)),
  },
  concurrentCheckpoints: {
    keys: checkpointing('max-concurrent-checkpoints'),
    read: (option) => integerIn(option, 1, 1000),
  },
  unaligned: { keys: checkpointing('unaligned.enabled', 'unaligned'), read: isOn },
};

export const HONOURED = [
  ...Object.values(RUN_SETTINGS).flatMap(({ keys }) => keys),
  IDLE_TIMEOUT,
  WATERMARK_INTERVAL,
  TIME_ZONE,
  STATE_TTL,
  NULL_ENFORCER,
  MATERIALIZE,
  REPEATS_CHANGES,
];

export interface JobSettings {
  run: Record<string, unknown>;
  levers: Levers;
  zone: string;
  idleAfter?: string;
  watermarkInterval?: number;
  /** Whether a sink drops a row with a NULL where it takes none, and does not fail. */
  dropsNulls: boolean;
  /** When a table with a primary key gets each key's last row, and not its changes as they come. */
  materialize: 'NONE' | 'AUTO' | 'FORCE';
  /** Whether a changelog may repeat a message, so that it must be normalised. */
  repeatsChanges: boolean;
  ttl: { value?: string; lever: Lever };
}

function zoneIn(option: Option | undefined): string {
  if (!option || option.value.text === 'default') return 'UTC';
  const { text } = option.value;
  const name = /^GMT([+-]\d\d:\d\d)$/.exec(text)?.[1] ?? text;
  if (Zone.exists(name) && !/^[+-]/.test(text)) return name;
  const hint = didYouMean(text, Intl.supportedValuesOf('timeZone'));
  throw refusalAt(
    option.value,
    `'${TIME_ZONE}' must be a zone such as 'Europe/Berlin', 'GMT+08:00' or 'UTC'.${hint}`,
  );
}

export function settingLever(key: string, write: (value: never) => string = String): Lever {
  return (value, text) => text.setting(key, value === undefined ? undefined : write(value));
}

export function jobSettings(options: readonly Option[]): JobSettings {
  const settings = Object.entries(RUN_SETTINGS).map(([name, setting]) => {
    const option = setting.keys.map((key) => optionIn(options, key)).findLast(Boolean);
    return {
      name,
      value: setting.read(option),
      lever: settingLever(option?.key ?? setting.keys[0]!, setting.write),
    };
  });
  return {
    run: Object.fromEntries(settings.map(({ name, value }) => [name, value])),
    levers: Object.fromEntries(settings.map(({ name, lever }) => [name, lever])),
    zone: zoneIn(optionIn(options, TIME_ZONE)),
    idleAfter: timeoutIn(optionIn(options, IDLE_TIMEOUT)),
    watermarkInterval: durationIn(optionIn(options, WATERMARK_INTERVAL)),
    dropsNulls: choiceIn(optionIn(options, NULL_ENFORCER), 'ERROR', 'DROP') === 'DROP',
    materialize: choiceIn(optionIn(options, MATERIALIZE), 'NONE', 'AUTO', 'FORCE') ?? 'AUTO',
    repeatsChanges: isOn(optionIn(options, REPEATS_CHANGES)) === true,
    ttl: { value: timeoutIn(optionIn(options, STATE_TTL)), lever: settingLever(STATE_TTL, durationText) },
  };
}
