const NOISE = [
  /^$/,
  /^(?:```|\/\/|#)/, // A code fence or a comment.
  /^% /, // kcat's status.
  /^%\d\|/, // librdkafka's log.
  /^Processed a total of \d+ messages/,
  /^\[\d{4}-\d\d-\d\d [\d:,]+\] [A-Z]+ /, // The console consumer's log, and the exception that ends --timeout-ms.
  /^(?:org\.apache\.)?kafka\.[\w.]+Exception/,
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
