import { expect, test } from 'vitest';
import { finish } from '../../base/work';
import { inlineLoader } from '../../input/inline-loader';
import { rowsAt } from '../../testing/findings';
import { windowed } from '../../testing/pipelines';
import { flinkProject } from '.';
import { usedCode } from './used-code';

const TOOLS = `import java.util.List;
import java.util.Set;

final class Tools {
  private static final int LIMIT = 1;

  /** Not as {@link Unused} does. */
  static int used(Set<String> names) {
    int size = names.size();

    return Deep.inner(size);
  }

  /**
   * Goes.
   */
  static List<Unused> size() {
    return List.of(LIMIT);
  }
}
`;

test('a class or a static member stays if code reaches it, and not for a comment, text or a namesake', () => {
  const library = { 'Tools.java': TOOLS, 'Deep.java': 'class Deep {}', 'Unused.java': 'class Unused {}' };
  const job = 'import static a.Tools.used;\nclass Job { int size = used("Unused"); } // Tools.size()';
  expect(usedCode(library, { 'Job.java': job })).toEqual({
    'Deep.java': 'class Deep {}',
    'Tools.java': `import java.util.Set;

final class Tools {

  /** Not as {@link Unused} does. */
  static int used(Set<String> names) {
    int size = names.size();

    return Deep.inner(size);
  }
}
`,
  });
});

test('a job that counts in windows has no code for webhooks, joins, expressions or sums', () => {
  const { files } = finish(flinkProject(windowed(rowsAt([1])), inlineLoader));
  const main = Object.entries(files).filter(([path]) => path.startsWith('src/main'));
  const having = (pattern) => main.flatMap(([path, text]) => (pattern.test(text) ? path : []));
  expect(having(/Fold count\(/)).toHaveLength(1);
  expect(having(/Webhook|Join|Pairs|Expressions|addToSum|Trigger/)).toEqual([]);
});
