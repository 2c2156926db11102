import murmurhash from 'murmurhash';
import { DAY, HOUR, MINUTE, SECOND } from '../base/duration';
import { capitalise } from '../base/words';

const RESERVED = new Set(
  `abstract assert boolean break byte case catch char class const continue default do double else enum extends false final
  finally float for goto if implements import instanceof int interface long native new null package private protected public
  record return short static strictfp super switch synchronized this throw throws transient true try var void volatile while
  yield clone finalize getClass hashCode notify notifyAll toString wait java org job`.split(/\s+/),
);

const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '"': '\\"', '\\': '\\\\' };

/** The only way by which a user's text gets into Java. */
export function literal(text: string): string {
  return `"${text.replace(/[^ -~]|["\\]/g, (character) => ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)}"`;
}

function asciiWords(text: string): string[] {
  return (
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .replace(/([a-z\d])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.slice(0, 12)
      .map((word) => word.slice(0, 24)) ?? []
  );
}

/** Hands out names that differ even on a disk that ignores letter case. */
export class Names {
  private readonly taken: Set<string>;

  constructor(taken: readonly string[] = []) {
    this.taken = new Set(taken.map((name) => name.toLowerCase()));
  }

  /** `byCard`. */
  variable(text: string): string {
    const name = asciiWords(text)
      .map((word, index) => (index > 0 ? capitalise(word) : word))
      .join('');
    return this.free(/^[a-z]/.test(name) && !RESERVED.has(name) ? name : `the${capitalise(name || 'value')}`);
  }

  /** `PaymentsRow`. */
  type(text: string, suffix: string): string {
    return this.free(
      `${asciiWords(text)
        .map(capitalise)
        .join('')
        .replace(/^(?![A-Z])/, 'Node')}${suffix}`,
    );
  }

  /** `by-card`, for a file, a topic or an argument. */
  slug(text: string): string {
    return this.free(asciiWords(text).join('-') || 'stream');
  }

  private free(wanted: string): string {
    let name = wanted;
    for (let copy = 2; this.taken.has(name.toLowerCase()); copy++) name = `${wanted}${copy}`;
    this.taken.add(name.toLowerCase());
    return name;
  }
}

export function durationCode(duration: number | undefined): string {
  if (duration === undefined) return 'null';
  const [unit, name] = (
    [
      [DAY, 'Days'],
      [HOUR, 'Hours'],
      [MINUTE, 'Minutes'],
      [SECOND, 'Seconds'],
    ] as const
  ).find(([each]) => duration % each === 0) ?? [1, 'Millis'];
  return duration === 0
    ? 'Duration.ZERO'
    : `Duration.of${name}(${duration / unit}${Math.abs(duration / unit) >= 2 ** 31 ? 'L' : ''})`;
}

export const indent = (text: string, by = 4): string => text.replace(/^(?=.)/gm, ' '.repeat(by));

/** A call on one line if it is short, else with an argument on each. */
export function call(head: string, args: readonly string[]): string {
  const line = `${head}(${args.join(', ')})`;
  return line.length <= 84 && !line.includes('\n') ? line : `${head}(\n${indent(args.join(',\n'))})`;
}

/** A receiver, and its calls below it. */
export function chained(receiver: string, calls: readonly (string | false)[]): string {
  return [receiver, ...calls.flatMap((each) => (each ? indent(`.${each}`) : []))].join('\n');
}

const FLINK = 'org.apache.flink';
const WINDOWING = `${FLINK}.streaming.api.windowing`;

const PACKAGES: Readonly<Record<string, string>> = {
  'com.fasterxml.jackson.databind': 'JsonNode',
  'com.fasterxml.jackson.databind.node': 'ObjectNode',
  'java.time': 'Duration ZoneId',
  'java.util': 'List Map Optional',
  'java.util.concurrent': 'TimeUnit',
  'job.support':
    'Aggregates Connectors Dedupe DiscardingPanes Event Folds Json LatestJoin LocalDays Pairs Panes PaneTrigger Partial Row TemporalJoin Times Trailing Values Watermarks Webhook',
  'job.support.Connectors': 'Input Output',
  [`${FLINK}.api.common.eventtime`]: 'WatermarkStrategy',
  [`${FLINK}.api.common.typeinfo`]: 'TypeInformation Types',
  [`${FLINK}.api.java.tuple`]: 'Tuple2',
  [`${FLINK}.configuration`]: 'Configuration ExternalizedCheckpointRetention',
  [`${FLINK}.streaming.api.datastream`]: 'DataStream SingleOutputStreamOperator',
  [`${FLINK}.streaming.api.environment`]: 'StreamExecutionEnvironment',
  [`${WINDOWING}.assigners`]:
    'EventTimeSessionWindows GlobalWindows ProcessingTimeSessionWindows SlidingEventTimeWindows SlidingProcessingTimeWindows TumblingEventTimeWindows TumblingProcessingTimeWindows',
  [`${WINDOWING}.triggers`]: 'EventTimeTrigger PurgingTrigger',
  [`${WINDOWING}.windows`]: 'GlobalWindow TimeWindow',
  [`${FLINK}.util`]: 'OutputTag',
};

const STATICS: Readonly<Record<string, string>> = {
  'job.support.Expressions':
    'abs ceil choose coalesce contains divide endsWith eq floor ge gt isTrue le length lower lt max min minus ne negate number plus remainder round startsWith times upper',
  'job.support.Values': 'asBoolean asDouble asJson asLong asString at key',
};

export const IMPORTED = Object.values(PACKAGES).flatMap((names) => names.split(' '));

/** Java without its comments and the text in its quotes. */
export const codeIn = (java: string): string =>
  java.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\/\*[^]*?\*\/|\/\/.*/g, '');

/** A source file, with imports for what its code names. `records` are the job's own. */
export function javaFile(inPackage: string, code: string, records: readonly string[] = []): string {
  const bare = codeIn(code);
  const used = (from: Readonly<Record<string, string>>, after: string): string[] =>
    Object.entries(from)
      .flatMap(([owner, names]) =>
        names
          .split(' ')
          .flatMap((name) =>
            name && new RegExp(`(?<![.\\w])${name}${after}`).test(bare) ? `${owner}.${name}` : [],
          ),
      )
      .sort();
  const blocks = [
    used(STATICS, '\\(').map((name) => `import static ${name};`),
    used({ ...PACKAGES, 'job.records': records.join(' ') }, '\\b').map((name) => `import ${name};`),
  ];
  return `${[`package ${inPackage};`, ...blocks.map((block) => block.join('\n')).filter(Boolean), code].join('\n\n')}\n`;
}

/** Eight characters that tell one job from another. */
export const digestOf = (text: string): string => murmurhash.v3(text).toString(16).padStart(8, '0');
