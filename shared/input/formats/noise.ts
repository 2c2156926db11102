import { quote } from '../../base/words';
import type { TableBuilder } from './table-builder';

const NOISE = [
  /^$/,
  /^(?:```|\/\/|#)/, // A code fence or a comment.
  /^% /, // kcat's status, and the headers that Confluent's command line prints.
  /^%\d\|/, // librdkafka's log.
  /^(?:\^C)?(?:Processed a total of \d+ messages|(?:Starting Kafka|Stopping) Consumer\.|$)/,
  /^\[\d{4}-\d\d-\d\d [\d:,]+\] [A-Z]+ /, // The console consumer's log, and the exception that ends --timeout-ms.
  /^(?:org\.apache\.)?kafka\.[\w.]+Exception/,
  /^SLF4J(?:\(\w\))?: /,
  /^\(\d+ rows?(?: affected)?\)$/, // A SQL client's footer, and the rule under its header.
  /^[-+=| ]{3,}$/,
];

// oxlint-disable-next-line no-control-regex
const COLOUR_CODE = /\x1b\[[\d;]*m/g;

/** Whether a line is something that tools print among the rows. */
export function isNoise(line: string): boolean {
  const text = line.replace(COLOUR_CODE, '').replace(/\s+/g, ' ').trim();
  return NOISE.some((pattern) => pattern.test(text));
}

/** Whether a line above the first message may be a tool's notice or a shell's prompt: words, and no piece of a message. */
export function isNotice(line: string): boolean {
  return /\p{L}/u.test(line) && /\S\s\S/.test(line) && !/[\p{Cc}{}]/u.test(line.replace(COLOUR_CODE, ''));
}

/** True if it was one. It is told, since a message of plain text looks the same. */
export function passNotice(builder: TableBuilder, text: string, line: number): boolean {
  if (!isNotice(text)) return false;
  builder.note('notice-above', 'notice', `Line ${line} is no message, and was passed over: ${quote(text)}.`);
  return true;
}
