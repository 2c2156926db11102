import type { TextRange } from '../base/problem';
import { intervalText } from '../expression/sql/lengths';
import { sqlText } from '../expression/sql/words';
import type { Option, Statement } from './parse/syntax';
import { optionIn, type Table } from './resolve/table';

export interface TextEdit extends TextRange {
  text: string;
}

/** Makes the small edits that a person would, in the script's own layout. A value that is undefined is removed. */
export class Rewriter {
  private readonly newline: string;

  constructor(
    private readonly script: string,
    private readonly statements: readonly Statement[],
    private readonly inForce: readonly Option[],
  ) {
    this.newline = script.includes('\r\n') ? '\r\n' : '\n';
  }

  /** Writes a column plus a length of time over a range. */
  shifted({ from, to }: TextRange, column: TextRange, shift: number): TextEdit {
    const name = this.script.slice(column.from, column.to);
    return {
      from,
      to,
      text: shift === 0 ? name : `${name} ${shift < 0 ? '-' : '+'} ${intervalText(Math.abs(shift))}`,
    };
  }

  /** Writes words, and other stretches of the script, over a range. */
  spliced({ from, to }: TextRange, parts: readonly (string | TextRange)[]): TextEdit {
    const texts = parts.map((part) =>
      typeof part === 'string' ? part : this.script.slice(part.from, part.to),
    );
    return { from, to, text: texts.join('') };
  }

  /** A comment at its end would swallow what follows on the line. */
  clause({ from, to }: TextRange, text: string): TextEdit {
    const mayEndInComment = /(?:--|\/\/).*$/.test(text) && !/[\r\n]/.test(this.script[to] ?? '\n');
    return { from, to, text: mayEndInComment ? text + this.newline : text };
  }

  setting(key: string, value: string | undefined): TextEdit[] {
    const { newline, statements } = this;
    const known = optionIn(this.inForce, key);
    if (known && value !== undefined) return [this.revalued(known, value)];
    if (value === undefined) {
      const own = statements.filter((each) => each.kind === 'set' && each.option.key === key);
      return own.map(({ from, to }) => ({ from, to: this.past(/\s*;?[ \t]*(?:\r?\n)?/y, to), text: '' }));
    }
    const first = statements.find(({ kind }) => kind !== 'reset')!;
    const text = `SET ${sqlText(key)} = ${sqlText(value)};${newline}`;
    // A comment above the first statement may be about that statement.
    const from = first.kind === 'set' ? first.from : 0;
    return [{ from, to: from, text }];
  }

  /** Undefined if the table has no WITH of its own. */
  option(
    { table, hints }: { table: Table; hints: readonly Option[] },
    key: string,
    value: string | undefined,
  ): TextEdit[] | undefined {
    const own = table.syntax.options.filter(({ from, to }) => from >= table.at.from && to <= table.at.to);
    const known = optionIn([...own, ...hints], key);
    if (value === undefined) {
      const before = own[own.indexOf(known!) - 1];
      return known ? before && [{ from: before.to, to: known.to, text: '' }] : [];
    }
    if (known) return [this.revalued(known, value)];
    const last = own.at(-1);
    if (!last) return undefined;
    const indent = this.script.slice(this.script.lastIndexOf('\n', last.from) + 1, last.from);
    const gap = indent.trim() === '' ? this.newline + indent : ' ';
    return [{ from: last.to, to: last.to, text: `,${gap}${sqlText(key)} = ${sqlText(value)}` }];
  }

  /** Undefined if two of them change the same text in different ways. */
  applied(edits: readonly TextEdit[]): string | undefined {
    const distinct = [
      ...new Map(edits.map((edit) => [JSON.stringify([edit.from, edit.to, edit.text]), edit])).values(),
    ];
    let [text, end] = ['', 0];
    for (const edit of distinct.sort((a, b) => a.from - b.from || a.to - b.to)) {
      if (edit.from < end) return undefined;
      text += this.script.slice(end, edit.from) + edit.text;
      end = edit.to;
    }
    return text + this.script.slice(end);
  }

  private revalued({ value: { from, to } }: Option, value: string): TextEdit {
    return { from, to, text: this.script[from] === "'" ? sqlText(value) : value };
  }

  private past(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return from + pattern.exec(this.script)![0].length;
  }
}
