import { usedCode } from './used-code';

const SOURCES = import.meta.glob<string>(['../../../jvm/flink/pom.xml', '../../../jvm/flink/src/**/*.java'], {
  eager: true,
  query: '?raw',
  import: 'default',
});

/** By path within a project. Git may have checked them out with the line ends of Windows. */
const TEMPLATE = Object.fromEntries(
  Object.entries(SOURCES).map(([path, text]) => [
    path.replace(/^.*jvm\/flink\//, ''),
    text.replaceAll('\r\n', '\n'),
  ]),
);

export const RECORDS = 'src/main/java/job/records';
export const SUPPORT = 'src/main/java/job/support';

/** A job's own Java files, with the fixed part of a project, and as much of `support/` as those use. */
export function withTemplate(own: Readonly<Record<string, string>>): Record<string, string> {
  const part = (test: (path: string) => boolean): Record<string, string> =>
    Object.fromEntries(Object.entries(TEMPLATE).filter(([path]) => test(path)));
  const users = { ...part((path) => path.endsWith('.java') && !path.startsWith(SUPPORT)), ...own };
  const support = part((path) => path.startsWith(SUPPORT));
  return { 'pom.xml': TEMPLATE['pom.xml']!, ...users, ...usedCode(support, users) };
}

/** Whether a file of `records/` or `support/` is one that an export writes, and not the user's own. */
export function isExported(path: string, text: string): boolean {
  return path.startsWith(RECORDS)
    ? /\)\r?\n {4}implements (?:Event|Row) \{[^]*return Json\.object\(/.test(text)
    : path in TEMPLATE;
}
