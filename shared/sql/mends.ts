import type { TextRange } from '../base/problem';
import { isName, tokenize, type Token } from '../expression/sql/tokens';
import { sqlName } from '../expression/sql/words';
import { parseScript } from './parse';
import { planScript } from './read';

// Edits to a script that no setting of a node stands for.

function tokensOf(script: string, source: string, withQueries: boolean): Token[][] {
  const [table] = planScript(script).plan!.drawing.ranges.get(source)!;
  const queries = withQueries
    ? parseScript(script).flatMap((each): TextRange[] => ('query' in each && each.query ? [each.query] : []))
    : [];
  return [table!, ...queries].map((range) => tokenize(script, range));
}

/** With other names for some columns of a source's table, there and wherever a query reads them. */
export function withColumnsRenamed(
  script: string,
  source: string,
  names: ReadonlyMap<string, string>,
): string {
  const edits = tokensOf(script, source, true).flatMap((tokens) =>
    tokens.flatMap((token, index) => {
      const name = isName(token) && tokens[index + 1]?.key !== '(' ? names.get(token.text) : undefined;
      return name === undefined ? [] : { ...token, text: sqlName(name) };
    }),
  );
  return planScript(script).plan!.rewriter.applied(edits)!;
}

/** With TO_TIMESTAMP_LTZ in a source's table taking seconds where it took milliseconds, and the reverse. */
export function withOtherEpochUnit(script: string, source: string): string {
  const [tokens = []] = tokensOf(script, source, false);
  const edits = tokens.flatMap((token, index) => {
    const isUnit =
      tokens[index - 1]?.key === ',' && tokens[index + 1]?.key === ')' && /^[03]$/.test(token.text);
    const isInCall =
      tokens.slice(0, index).findLast((_, at) => tokens[at + 1]!.key === '(')?.key === 'TO_TIMESTAMP_LTZ';
    return isUnit && isInCall ? { ...token, text: token.text === '0' ? '3' : '0' } : [];
  });
  return planScript(script).plan!.rewriter.applied(edits)!;
}
