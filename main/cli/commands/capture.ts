import { Command, Option } from 'commander';
import { SECOND } from '../../../shared/base/duration';
import { BadInput } from '../../../shared/base/problem';
import type { Progress } from '../../../shared/base/work';
import { count, didYouMean, formatNumber } from '../../../shared/base/words';
import {
  DEFAULT_LAST,
  describeCaptured,
  NOTHING_SAVED,
  readRange,
  type KafkaAccess,
  type TypedRange,
} from '../../../shared/protocol/capture';
import { complain, print, printJson } from '../output';

interface Options extends KafkaAccess, TypedRange {
  topic?: string;
  out?: string;
  all?: boolean;
  force?: boolean;
  json?: boolean;
}

/** As a shell reports a program that a signal ended. */
const STOPPED = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

export const command: Command = new Command('capture')
  .description("save a range of a Kafka topic as a dump, or with no topic, list a cluster's topics")
  .option('--brokers <host:port,…>', 'where the cluster is; by default bootstrap.servers of --config')
  .option('--config <file>', 'a client properties file, for TLS, SASL and the schema registry')
  .option('--registry <url>', 'the schema registry; by default schema.registry.url of --config')
  .option('--topic <name>', 'the topic to read')
  .option('--out <file>', 'where to write the dump, as JSON Lines')
  .addOption(
    new Option(
      '--last <n>',
      `the newest messages of the whole topic; ${formatNumber(DEFAULT_LAST)} if no range is given`,
    ).conflicts(['from', 'to', 'all', 'live']),
  )
  .option('--from <time>', 'start here: ISO 8601 (UTC unless it says otherwise), an epoch, or "2h ago"')
  .option('--to <time>', 'end just before this time')
  .addOption(new Option('--all', 'the whole topic').conflicts(['from', 'to', 'live']))
  .addOption(
    new Option(
      '--live <duration>',
      'listen for this long, such as 5m, and record when each message arrives',
    ).conflicts(['from', 'to']),
  )
  .option('--force', 'replace the file if it exists, once the capture is complete')
  .option('--json', 'print the outcome as JSON')
  .allowUnknownOption()
  .argument('[rest...]')
  .usage('[options]')
  .action(async (rest: string[], options: Options) => {
    refuseUnknown(rest);
    return options.topic === undefined ? list(options) : save(options.topic, options);
  });

/** Commander would quote it whole, and "--password=…" is an easy guess. */
function refuseUnknown([first]: string[]): void {
  if (first === undefined) return;
  const name = /^--[\w-]+|^-\w/.exec(first)?.[0];
  const known = command.options.map(({ long }) => long!);
  const hint = (name && didYouMean(name, known)) || ' "tidemark capture --help" lists its options.';
  throw new BadInput({
    message: `${name ? `There is no option ${name}.` : 'This command takes only options.'}${hint}`,
  });
}

/** A terminal gets one line that changes. A log gets a line now and then, and one when listening begins. */
function progressLine(isLive: boolean): (progress?: Progress) => void {
  let logged = performance.now();
  let hasBegun = !isLive;
  return (progress) => {
    const text = progress
      ? `${progress.doing}${progress.done > 0 ? ` (${Math.floor(100 * progress.done)}%)` : '…'}`
      : '';
    if (process.stderr.isTTY) return void process.stderr.write(`\r\u001b[K${text}`);
    if (!progress?.done || (hasBegun && performance.now() - logged < 5 * SECOND)) return;
    [logged, hasBegun] = [performance.now(), true];
    process.stderr.write(`${text}\n`);
  };
}

async function list(options: Options): Promise<void> {
  if (options.out !== undefined)
    throw new BadInput({
      message: 'Name the topic to save with --topic. Without --out, the topics are listed.',
    });
  const { listTopics } = await import('../../kafka/capture');
  const topics = (await listTopics(options, new AbortController().signal))!;
  if (options.json) return printJson({ topics });
  if (topics.length === 0) return print(['There is no topic that this user may see.']);
  const width = topics.reduce((most, { name }) => Math.max(most, name.length), 0);
  return print(
    topics.map(({ name, partitions }) => `${name.padEnd(width)}  ${count(partitions, 'partition')}`),
  );
}

async function save(topic: string, options: Options): Promise<void> {
  const { brokers, config, registry, out, force = false } = options;
  if (out === undefined || out === '-') throw new BadInput({ message: 'Name the file to write with --out.' });
  const range = options.all ? { kind: 'between' as const } : readRange(options, Date.now());
  const { capture } = await import('../../kafka/capture');
  const showProgress = progressLine(range.kind === 'live');
  const stop = new AbortController();
  // Each is heard once, so a second Ctrl-C ends the process at once.
  for (const [signal, code] of Object.entries(STOPPED)) process.once(signal, () => stop.abort(code));
  const captured = await capture(
    { brokers, config, registry, topic, range, out, replace: force },
    { onProgress: showProgress, signal: stop.signal },
  ).finally(() => showProgress());
  if (!captured || captured.stopped) process.exitCode = stop.signal.reason as number;
  if (!captured) return complain(NOTHING_SAVED);
  if (captured.failure !== undefined) {
    complain(captured.failure);
    process.exitCode = 2;
  }
  if (range.kind === 'last' && options.last === undefined && captured.messages === DEFAULT_LAST)
    captured.notes.push('These are only the newest messages. --last, --from and --all give more.');
  if (options.json) return printJson(captured);
  return print([describeCaptured(captured, captured.file), ...captured.notes.map((note) => `note: ${note}`)]);
}
