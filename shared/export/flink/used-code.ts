import { codeIn } from '../../codegen/java';

/** A member of a top-level class, with its comment. It relies on their being indented by two. */
const MEMBER = /^(?: {2}\/\*\*[^]*?\*\/\n)?(?: {2}@.*\n)* {2}([a-zA-Z].*)\n(?:\n*(?: {3,}.*| {2}\}.*)\n)*/gm;
/** A type, a constant or a call, but no variable; and the member that follows it, if any. */
const MENTION = /(?<![.\w]|::)([A-Z]\w*|\w+(?=\())(?:(?:\.(?:<\w+>)?|::)(\w+))?/g;
const IMPORT = /^import (?:static )?[\w.]+\.(\w+);\n/gm;

/** The name of a member that only a mention can reach: a static one, or a private type. */
function optionalName(declaration: string): string | undefined {
  const type = /^private (?:interface|record) (\w+)/.exec(declaration);
  return (type ?? /\bstatic .*?(\w+)(?:\(| =)/.exec(declaration))?.[1];
}

const classOf = (path: string): string => /(\w+)\.java$/.exec(path)![1]!;

/** Each `Class` and `Class.member` that a file's code may mean. */
function mentionsIn(path: string, text: string): string[] {
  const owners = new Map(
    Array.from(text.matchAll(/^import static [\w.]*?(\w+)\.(\w+);/gm), ([, owner, name]) => [name!, owner!]),
  );
  return [...codeIn(text.replace(IMPORT, '')).matchAll(MENTION)].flatMap(([, word, member]) => {
    const owner = owners.get(word!) ?? classOf(path);
    return [word!, owner, `${owner}.${word}`, `${word}.${member}`];
  });
}

function cutDown(path: string, text: string, mentioned: ReadonlySet<string>): string {
  const kept = text.replace(MEMBER, (member, declaration: string) => {
    const name = optionalName(declaration);
    return name === undefined || mentioned.has(`${classOf(path)}.${name}`) ? member : '';
  });
  const words = new Set(codeIn(kept.replace(IMPORT, '')).match(/\w+/g));
  return kept
    .replace(IMPORT, (line, name: string) => (words.has(name) ? line : ''))
    .replace(/\n{3,}/g, '\n\n')
    .replace(/\n\n\}\n$/, '\n}\n');
}

/** Of a library's Java files, by path, the classes and static members that the `users` reach, however indirectly. */
export function usedCode(
  library: Readonly<Record<string, string>>,
  users: Readonly<Record<string, string>>,
): Record<string, string> {
  const mentioned = new Set(Object.entries(users).flatMap(([path, text]) => mentionsIn(path, text)));
  for (;;) {
    const used = Object.entries(library)
      .filter(([path]) => mentioned.has(classOf(path)))
      .map(([path, text]) => [path, cutDown(path, text, mentioned)] as const);
    const known = mentioned.size;
    for (const [path, text] of used) for (const name of mentionsIn(path, text)) mentioned.add(name);
    if (mentioned.size === known) return Object.fromEntries(used);
  }
}
