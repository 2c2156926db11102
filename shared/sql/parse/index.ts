import type { TextRange } from '../../base/problem';
import { didYouMean, formatNumber } from '../../base/words';
import { ExpressionParser } from '../../expression/sql/parser';
import { ownLimit, refusalAt } from '../../expression/sql/syntax';
import { isName, Tokens } from '../../expression/sql/tokens';
import { parseColumnNames, parseHints, parseOption, parsePath } from './names';
import { QueryParser } from './query';
import type { Creation, Option, Statement } from './syntax';
import { parseTable } from './table';

export const MAX_SCRIPT_LENGTH = 500_000;

/** These show something, or set up what a simulated job does not need. */
const WITHOUT_EFFECT = [
  ...'SHOW DESCRIBE DESC EXPLAIN HELP QUIT EXIT CLEAR LOAD UNLOAD ADD REMOVE'.split(' '),
  ...['CREATE', 'DROP'].flatMap((verb) => [`${verb} CATALOG`, `${verb} DATABASE`]),
  'DROP FUNCTION',
  'DROP TEMPORARY FUNCTION',
  'DROP TEMPORARY SYSTEM',
  'USE MODULES',
].map((words) => words.split(' '));

const FLINK_ONLY = 'ALTER UPDATE DELETE TRUNCATE CALL ANALYZE COMPILE REPLACE STOP'.split(' ');
const VERBS = 'CREATE INSERT SELECT SET WITH DROP USE EXECUTE'.split(' ');

type Body = Statement extends infer Each
  ? Each extends Statement
    ? Omit<Each, 'from' | 'to'>
    : never
  : never;

class ScriptParser {
  private readonly parser: ExpressionParser;
  private readonly queries: QueryParser;

  constructor(private readonly tokens: Tokens) {
    this.parser = new ExpressionParser(tokens);
    this.queries = new QueryParser(this.parser);
  }

  statements(): Statement[] {
    const { tokens } = this;
    const statements: Statement[] = [];
    while (tokens.peek().kind !== 'end') {
      if (tokens.take(';')) continue;
      const first = tokens.peek();
      if (tokens.take('EXECUTE', 'STATEMENT', 'SET', 'BEGIN') || tokens.take('BEGIN', 'STATEMENT', 'SET'))
        statements.push(...this.statementSet(first));
      else if (WITHOUT_EFFECT.some((words) => tokens.sees(...words))) this.skip();
      else statements.push(this.statement());
    }
    return statements;
  }

  /** Each of its inserts starts where the set does, since nothing else may be put between them. */
  private statementSet(first: TextRange): Statement[] {
    const { tokens } = this;
    const inserts: Statement[] = [];
    while (!tokens.take('END')) {
      if (tokens.take(';')) continue;
      if (!tokens.sees('INSERT')) throw tokens.unexpected('INSERT, or END to close the statement set,');
      inserts.push({ ...this.statement(), from: first.from });
    }
    return inserts;
  }

  private atEnd(): boolean {
    return this.tokens.sees(';') || this.tokens.peek().kind === 'end';
  }

  private skip(): void {
    while (!this.atEnd()) this.tokens.next();
  }

  private statement(): Statement {
    const { tokens } = this;
    const first = tokens.peek();
    const statement = { ...this.body(), ...tokens.since(first) };
    if (this.atEnd()) return statement;
    if (VERBS.includes(tokens.peek().key))
      throw refusalAt(tokens.peek(), 'A semicolon must end the statement before this.');
    throw tokens.unexpected('a semicolon');
  }

  private body(): Body {
    const { tokens } = this;
    const first = tokens.peek();
    if (tokens.take('SET')) return { kind: 'set', option: this.setting() };
    if (tokens.take('RESET'))
      return { kind: 'reset', key: this.atEnd() ? undefined : tokens.text('the name of a setting').text };
    if (tokens.take('USE'))
      return { kind: 'use', catalog: tokens.take('CATALOG'), name: parsePath(tokens, 'a name') };
    if (tokens.take('CREATE')) return this.create();
    if (tokens.take('DROP')) {
      const temporary = tokens.take('TEMPORARY');
      tokens.expectAny('TABLE', 'VIEW');
      tokens.take('IF', 'EXISTS');
      return { kind: 'drop', temporary, name: parsePath(tokens, 'a name') };
    }
    if (tokens.take('INSERT') || tokens.take('EXECUTE', 'INSERT')) return this.insert();
    if (['SELECT', 'WITH', 'VALUES', '('].includes(first.key))
      return { kind: 'query', query: this.queries.query() };
    if (FLINK_ONLY.includes(first.key)) throw ownLimit(first, `a statement that starts with ${first.key}`);
    const hint = first.kind === 'word' ? didYouMean(first.key, VERBS) : '';
    throw hint
      ? refusalAt(first, `No statement starts with ${first.text}.${hint}`)
      : tokens.unexpected('a statement such as CREATE TABLE, INSERT INTO or SELECT');
  }

  /** The SQL client also takes `SET key = value` without quotes. */
  private setting(): Option {
    const { tokens } = this;
    const first = tokens.peek();
    if (first.kind === 'text') return parseOption(tokens);
    while (!this.atEnd() && !tokens.sees('=')) tokens.next();
    const key = tokens.source.slice(first.from, tokens.since(first).to);
    tokens.expect('=');
    const start = tokens.peek();
    if (this.atEnd()) throw tokens.unexpected('a value');
    this.skip();
    const range = tokens.since(start);
    const text = start.kind === 'text' ? start.text : tokens.source.slice(range.from, range.to);
    return { key, value: { text, ...range }, ...tokens.since(first) };
  }

  private create(): Body {
    const { tokens } = this;
    const replaces = tokens.take('OR', 'REPLACE');
    const temporary = tokens.take('TEMPORARY');
    if (temporary) tokens.take('SYSTEM');
    if (tokens.sees('MATERIALIZED') || tokens.sees('MODEL'))
      throw ownLimit(tokens.peek(), `CREATE ${tokens.peek().key}`);
    const what = tokens.expectAny('TABLE', 'VIEW', 'FUNCTION');
    const keeps = tokens.take('IF', 'NOT', 'EXISTS');
    const creation: Creation = { temporary, ifExists: replaces ? 'replace' : keeps ? 'keep' : 'refuse' };
    const name = parsePath(tokens, `the name of the ${what.toLowerCase()}`);
    if (what === 'FUNCTION') {
      this.skip();
      return { kind: 'function', name };
    }
    if (what === 'TABLE') {
      const table = parseTable(this.parser);
      return {
        kind: 'table',
        name,
        creation,
        table,
        query: tokens.take('AS') ? this.queries.query() : undefined,
      };
    }
    const columns = tokens.sees('(') ? parseColumnNames(tokens) : undefined;
    if (tokens.take('COMMENT')) tokens.text('a comment');
    tokens.expect('AS');
    return { kind: 'view', name, creation, columns, query: this.queries.query() };
  }

  private insert(): Body {
    const { tokens } = this;
    if (tokens.sees('OVERWRITE'))
      throw refusalAt(tokens.peek(), 'A streaming job cannot overwrite a table. Write INSERT INTO.');
    tokens.expect('INTO');
    const name = parsePath(tokens, 'the name of a table');
    const hints = parseHints(tokens);
    if (tokens.sees('PARTITION'))
      throw ownLimit(tokens.peek(), 'an INSERT into a fixed PARTITION', 'Select its values as columns.');
    const listed = tokens.sees('(') && (isName(tokens.peek(1)) || [',', ')'].includes(tokens.peek(2).key));
    const columns = listed ? parseColumnNames(tokens) : undefined;
    return { kind: 'insert', name, hints, columns, query: this.queries.query() };
  }
}

/** Throws `BadInput` with the characters at fault. */
export function parseScript(script: string): Statement[] {
  if (script.length > MAX_SCRIPT_LENGTH) {
    const at = { from: MAX_SCRIPT_LENGTH, to: MAX_SCRIPT_LENGTH + 1 };
    throw ownLimit(at, `a script of more than ${formatNumber(MAX_SCRIPT_LENGTH)} characters`);
  }
  return new ScriptParser(new Tokens(script)).statements();
}
