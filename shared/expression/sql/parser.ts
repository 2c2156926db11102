import type { TextRange } from '../../base/problem';
import { CHAIN, LONGEST_TREE } from '../chain';
import { CALL_FORMS } from './call-forms';
import { parseInterval, parseUnits, UNITS } from './interval-parser';
import { parseOver } from './over-parser';
import { ownLimit, partsOf, refusalAt, type CallSyntax, type LiteralForm, type Syntax } from './syntax';
import { isName, Tokens } from './tokens';
import { RESERVED } from './words';

/** How many operators may lie one inside another. A list of ANDs or ORs counts as one, and so does a long sum. */
export const MAX_HEIGHT = 500;

const WITHOUT_BRACKETS = 'CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP'.split(' ');
/** In MATCH_RECOGNIZE, FINAL or RUNNING may stand before these. */
const OF_A_MATCH = new Set('FIRST LAST COUNT SUM AVG MIN MAX'.split(' '));
/** A value cannot start with these, even before a bracket. */
const CLAUSES = new Set(
  'SELECT FROM WHERE GROUP HAVING ORDER AND OR ON IN AS THEN ELSE WHEN END JOIN UNION LIMIT'.split(' '),
);

/**
 * Reads SQL expressions, by Calcite's precedence. Operators become calls: `a NOT IN (b, c)` is NOT(IN(a, b, c)),
 * a long row of `+` and the like is a CHAIN of its operands with their signs between them as words,
 * `a[i]` is ITEM(a, i), `-a` is "-" with one operand, and CASE is [test, value, test, value, …, otherwise?].
 */
export class ExpressionParser {
  private readonly heights = new Map<Syntax, number>();
  /** Reads a query, in a script. */
  subquery?: () => TextRange;

  constructor(readonly tokens: Tokens) {}

  expression(): Syntax {
    return this.connected('OR', () => this.connected('AND', () => this.negation()));
  }

  expressions(): Syntax[] {
    return this.tokens.list(() => this.expression());
  }

  /** An expression with no comparison or logic outside brackets. */
  operand(): Syntax {
    return this.chain(['+', '-'], () => this.chain(['*', '/', '%', '||'], () => this.signed()));
  }

  private call(name: string, operands: Syntax[], first: TextRange, more?: Partial<CallSyntax>): Syntax {
    return this.measured({ kind: 'call', name, operands, ...more, ...this.tokens.since(first) });
  }

  private measured(syntax: Syntax): Syntax {
    const height = partsOf(syntax).reduce((most, part) => Math.max(most, this.heights.get(part) ?? 0), 0) + 1;
    if (height > MAX_HEIGHT)
      throw refusalAt(syntax, `This has more than ${MAX_HEIGHT} operators one inside another.`);
    this.heights.set(syntax, height);
    return syntax;
  }

  private connected(word: string, part: () => Syntax): Syntax {
    const first = this.tokens.peek();
    const parts = [part()];
    while (this.tokens.take(word)) parts.push(part());
    return parts.length === 1 ? parts[0]! : this.call(word, parts, first);
  }

  private chain(signs: string[], part: () => Syntax): Syntax {
    const first = this.tokens.peek();
    let left = part();
    const row = [left];
    for (let sign; (sign = this.tokens.takeAny(...signs));) {
      row.push({ kind: 'word', word: sign, ...this.tokens.since(this.tokens.peek(-1)) }, part());
      if (row.length <= 2 * LONGEST_TREE + 1) left = this.call(sign, [left, row.at(-1)!], first);
    }
    if (row.length > 2 * LONGEST_TREE + 1) return this.call(CHAIN, row, first);
    return left;
  }

  private negation(): Syntax {
    const first = this.tokens.peek();
    if (this.tokens.take('NOT')) return this.call('NOT', [this.tokens.nested(() => this.negation())], first);
    return this.comparison();
  }

  /** What follows IS. */
  private test(value: Syntax, first: TextRange): Syntax {
    const { tokens } = this;
    const negated = tokens.take('NOT');
    let test: Syntax;
    if (tokens.take('DISTINCT', 'FROM')) test = this.call('IS DISTINCT FROM', [value, this.operand()], first);
    else {
      const word = tokens.expectAny('NULL', 'TRUE', 'FALSE', 'UNKNOWN', 'JSON');
      const sort =
        word === 'JSON' ? ` ${tokens.takeAny('VALUE', 'SCALAR', 'ARRAY', 'OBJECT') ?? 'VALUE'}` : '';
      test = this.call(`IS ${word}${sort}`, [value], first);
    }
    return negated ? this.call('NOT', [test], first) : test;
  }

  private comparison(): Syntax {
    const { tokens } = this;
    const first = tokens.peek();
    let left = this.predicate();
    for (let sign; (sign = tokens.takeAny('IS', '=', '<>', '!=', '<', '<=', '>', '>='));) {
      if (sign === '!=') throw refusalAt(tokens.peek(-1), 'Flink SQL does not take !=. Write <> instead.');
      if (sign === '=' && tokens.sees('=')) throw refusalAt(tokens.peek(), 'SQL compares with a single =.');
      if (['ANY', 'SOME', 'ALL'].some((word) => tokens.sees(word, '(')))
        throw ownLimit(
          tokens.peek(),
          `a comparison with ${tokens.peek().key}`,
          'Write IN, or several comparisons.',
        );
      left = sign === 'IS' ? this.test(left, first) : this.call(sign, [left, this.predicate()], first);
    }
    return left;
  }

  private predicate(): Syntax {
    const { tokens } = this;
    const first = tokens.peek();
    const value = this.operand();
    const negated = ['IN', 'BETWEEN', 'LIKE', 'SIMILAR'].some((word) => tokens.sees('NOT', word));
    if (negated) tokens.next();
    let test: Syntax;
    if (tokens.take('IN'))
      test = this.call('IN', [value, ...tokens.inBrackets(() => this.expressions())], first);
    else if (tokens.take('BETWEEN')) {
      const name =
        tokens.takeAny('SYMMETRIC', 'ASYMMETRIC') === 'SYMMETRIC' ? 'BETWEEN SYMMETRIC' : 'BETWEEN';
      const lower = this.operand();
      tokens.expect('AND');
      test = this.call(name, [value, lower, this.operand()], first);
    } else if (tokens.take('LIKE') || tokens.take('SIMILAR', 'TO')) {
      const name = tokens.peek(-1).key === 'LIKE' ? 'LIKE' : 'SIMILAR TO';
      const pattern = this.operand();
      test = this.call(name, [value, pattern, ...(tokens.take('ESCAPE') ? [this.operand()] : [])], first);
    } else if (tokens.take('OVERLAPS')) test = this.call('OVERLAPS', [value, this.operand()], first);
    else return value;
    return negated ? this.call('NOT', [test], first) : test;
  }

  private signed(): Syntax {
    const { tokens } = this;
    const first = tokens.peek();
    const sign = tokens.takeAny('-', '+');
    if (sign) return this.call(sign, [tokens.nested(() => this.signed())], first);
    let value = this.primary();
    for (;;) {
      if (tokens.take('[')) {
        const index = tokens.nested(() => this.expression());
        tokens.expect(']');
        value = this.call('ITEM', [value, index], first);
      } else if (tokens.sees('.') && tokens.peek(1).key !== '*') {
        tokens.next();
        const name = tokens.name('the name of a field').text;
        value = this.measured({ kind: 'member', row: value, name, ...tokens.since(first) });
      } else return value;
    }
  }

  private primary(): Syntax {
    const { tokens } = this;
    const first = tokens.peek();
    const literal = (form: LiteralForm, text = tokens.next().text): Syntax => ({
      kind: 'literal',
      form,
      text,
      ...tokens.since(first),
    });
    const { kind, key } = first;
    if (kind === 'number') return literal('NUMBER');
    if (kind === 'text') return literal('TEXT', tokens.continuedText());
    if (key === 'X' && tokens.peek(1).kind === 'text') throw ownLimit(first, 'a literal of bytes');
    if (tokens.sees('TIMESTAMP', 'WITH', 'LOCAL'))
      throw ownLimit(first, 'a literal WITH LOCAL TIME ZONE', 'Cast a TIMESTAMP to TIMESTAMP_LTZ.');
    if ((key === 'ARRAY' || key === 'MAP') && tokens.peek(1).key === '(')
      throw refusalAt(first, `Write this with square brackets, as in ${key}[a, b].`);
    if (key === 'NULL') return literal('NULL');
    if (key === 'TRUE' || key === 'FALSE' || key === 'UNKNOWN') return literal('BOOLEAN', tokens.next().key);
    if ((key === 'DATE' || key === 'TIME' || key === 'TIMESTAMP') && tokens.peek(1).kind === 'text') {
      tokens.next();
      return literal(key);
    }
    if ((key === 'SELECT' || key === 'WITH') && tokens.peek(-1).key === '(') {
      if (!this.subquery) throw ownLimit(first, 'a subquery outside a script', 'Draw a join.');
      return { kind: 'query', query: this.subquery(), ...tokens.since(first) };
    }
    if (tokens.take('EXISTS')) {
      const query = tokens.inBrackets(() => this.primary());
      if (query.kind !== 'query')
        throw refusalAt(query, 'EXISTS takes a query, as in EXISTS (SELECT 1 FROM …).');
      return this.call(key, [query], first);
    }
    if (tokens.take('INTERVAL')) return this.interval(first);
    if (tokens.take('CASE')) return tokens.nested(() => this.cases(first));
    if (tokens.take('ARRAY', '[') || tokens.take('MAP', '[')) {
      const items = tokens.sees(']') ? [] : tokens.nested(() => this.expressions());
      tokens.expect(']');
      return this.call(key, items, first);
    }
    if (tokens.sees('(')) {
      const items = tokens.inBrackets(() => this.expressions());
      return items.length === 1 ? this.inUnits(items[0]!, first) : this.call('ROW', items, first);
    }
    if (
      (key === 'FINAL' || key === 'RUNNING') &&
      OF_A_MATCH.has(tokens.peek(1).key) &&
      tokens.peek(2).key === '('
    )
      return this.call(tokens.next().key, [this.functionCall()], first);
    if (CLAUSES.has(key) || (kind !== 'word' && kind !== 'name')) throw tokens.unexpected('a value');
    if (tokens.peek(1).key === '(') return this.functionCall();
    if (WITHOUT_BRACKETS.includes(key)) return this.call(tokens.next().key, [], first);
    const path = [tokens.name('a value').text];
    while (tokens.sees('.') && tokens.peek(1).key !== '*') {
      tokens.next();
      path.push(tokens.name('the name of a column').text);
    }
    if (tokens.sees('(')) throw ownLimit(tokens.since(first), `a user's function, such as ${path.join('.')}`);
    return { kind: 'name', path, ...tokens.since(first) };
  }

  /** `(a - b) SECOND` is DIFFERENCE: [unit, a, b]. */
  private inUnits(bracketed: Syntax, first: TextRange): Syntax {
    const { tokens } = this;
    const start = tokens.peek();
    const isDifference =
      bracketed.kind === 'call' && bracketed.name === '-' && bracketed.operands.length === 2;
    if (!isDifference || !UNITS.includes(start.key) || !RESERVED.has(start.key)) return bracketed;
    tokens.next();
    if (tokens.sees('(')) tokens.inBrackets(() => tokens.integer('a precision'));
    if (tokens.take('TO')) tokens.expectAny(...UNITS);
    return this.call(
      'DIFFERENCE',
      [{ kind: 'word', word: start.key, ...tokens.since(start) }, ...bracketed.operands],
      first,
    );
  }

  /** `INTERVAL n DAY` is n times an interval of one. */
  private interval(first: TextRange): Syntax {
    const { tokens } = this;
    if (!tokens.sees('(') && !isName(tokens.peek())) return parseInterval(tokens, first);
    const amount = tokens.sees('(') ? tokens.inBrackets(() => this.expression()) : this.primary();
    return this.call('*', [amount, parseUnits(tokens, first, '1')], first);
  }

  /** `CASE x WHEN a, b` lists x once, as SIMPLE CASE: [x, ROW(a, b), value, …, otherwise?]. */
  private cases(first: TextRange): Syntax {
    const { tokens } = this;
    const subject = tokens.sees('WHEN') ? undefined : this.expression();
    const operands = subject ? [subject] : [];
    do {
      tokens.expect('WHEN');
      const start = tokens.peek();
      operands.push(subject ? this.call('ROW', this.expressions(), start) : this.expression());
      tokens.expect('THEN');
      operands.push(this.expression());
    } while (tokens.sees('WHEN'));
    if (tokens.take('ELSE')) operands.push(this.expression());
    tokens.expect('END');
    return this.call(subject ? 'SIMPLE CASE' : 'CASE', operands, first);
  }

  private functionCall(): Syntax {
    const { tokens } = this;
    const first = tokens.next();
    const name = first.text.toUpperCase();
    const more: Partial<CallSyntax> = {};
    const operands = tokens.inBrackets((): Syntax[] => {
      if (Object.hasOwn(CALL_FORMS, name)) return CALL_FORMS[name]!(this);
      if (tokens.takeAny('DISTINCT', 'ALL') === 'DISTINCT') more.distinct = true;
      if (tokens.sees('*')) return [{ kind: 'star', ...tokens.since(tokens.next()) }];
      const listed = tokens.sees(')') ? [] : this.expressions();
      const start = tokens.peek();
      if (tokens.take('IGNORE', 'NULLS') || tokens.take('RESPECT', 'NULLS'))
        listed.push({ kind: 'word', word: `${start.key} NULLS`, ...tokens.since(start) });
      return listed;
    });
    if (tokens.sees('IGNORE', 'NULLS') || tokens.sees('RESPECT', 'NULLS') || tokens.sees('WITHIN', 'GROUP'))
      throw ownLimit(tokens.peek(), `${name} with ${tokens.peek().key} ${tokens.peek(1).key}`);
    if (tokens.take('FILTER')) {
      more.filter = tokens.inBrackets(() => {
        tokens.expect('WHERE');
        return this.expression();
      });
    }
    if (tokens.take('OVER')) more.over = parseOver(this);
    return this.call(name, operands, first, more);
  }
}

/** An expression that stands alone, as in a setting. Throws `BadInput`. */
export function parseSql(text: string): Syntax {
  const tokens = new Tokens(text);
  if (tokens.peek().kind === 'end')
    throw refusalAt(tokens.peek(), 'This needs an expression such as n >= 3.');
  const syntax = new ExpressionParser(tokens).expression();
  if (tokens.peek().kind === 'end') return syntax;
  throw tokens.unexpected(isName(tokens.peek()) ? 'an operator' : 'an operator or the end');
}
