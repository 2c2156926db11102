// Any option may hold a secret, so a value is masked unless it is known to be none.

const SECRET_KEY =
  /^(?!fields\.).*(?:pass|pwd|secret|token|credential|jaas|auth|header|user[-._]?info|(?:api|app|access|account|private|keystore|license|sas|service)[-._]?key)/i;

/** The options that a plan reads, and those that say where a table is. */
const PLAIN_KEY =
  /^(?:(?:connector|format|topic|topic-pattern|hostname|username|driver|index|stream|table-name|database-name|schema-name|type|default-database)$|(?:key|value|(?:(?:debezium|canal|maxwell|ogg)-)?json|csv|fields|scan|lookup|table|execution|pipeline|parallelism|state|sql-client|restart-strategy|taskmanager|jobmanager)(?:\.|$)|(?:connector|format)\.type$|sink\.(?:delivery-guarantee|semantic|transactional-id-prefix|partitioner)$|properties\.(?:bootstrap\.servers|group\.id|security\.protocol|sasl\.mechanism|auto\.offset\.reset|isolation\.level)$)/;

const AMOUNT = /^(?:true|false|-?\d{1,9} ?[a-z]{0,7})$/i;
const PLACE_KEY = /(?:^|[.-])(?:url|uri|path|dir|hosts|endpoint)$/;
/** A host and a database. A longer address on the web may be a webhook's, which is its secret. */
const PLAIN_PLACE =
  /^(?:(?:jdbc:\w+|https?):\/\/[\w.:,-]+(?:\/[\w-]{0,20})?|(?!https?:)(?:\w+:\/\/)?[\w./-]+)$/;

function isPlain(key: string, value: string): boolean {
  if (SECRET_KEY.test(key)) return false;
  return PLACE_KEY.test(key) ? PLAIN_PLACE.test(value) : PLAIN_KEY.test(key) || AMOUNT.test(value);
}

const stars = (secret: string): string => secret.replace(/[^\r\n]/g, '*');

/** Comments, quoted text and names (closed or not), words, and single signs. */
const PIECE = /--[^\r\n]*|\/\*(?!\+)[^]*?(?:\*\/|$)|'[^']*(?:''[^']*)*'?|`[^`]*`?|[\p{L}\d_.-]+|\S/gu;
const OPTION = /(?<=')([\w.:-]{1,200})('\s*=\s*')([^']*(?:''[^']*)*)/g;

const isComment = (piece: string): boolean => piece.startsWith('--') || piece.startsWith('/*');
const unquoted = (piece: string): string => piece.replace(/^'|'$/g, '');

function hidden(piece: string): string {
  return piece.startsWith("'") ? piece.replace(/(?<=^')[^]*?(?='?$)/, stars) : stars(piece);
}

/** Where the pieces that may be secret start, among the options of each WITH, OPTIONS and SET. */
function secretsIn(pieces: readonly RegExpExecArray[]): Set<number> {
  const secrets = new Set<number>();
  const words = pieces.map(([piece]) => piece.toUpperCase());
  for (let at = 0; at < pieces.length; at++) {
    const isSet = words[at] === 'SET' && (at === 0 || words[at - 1] === ';');
    if (!isSet && !(words[at] === '(' && ['WITH', 'OPTIONS'].includes(words[at - 1] ?? ''))) continue;
    const ends = isSet ? [';'] : [',', ')', ';'];
    do {
      const start = ++at;
      while (at < pieces.length && !ends.includes(words[at]!)) at++;
      const option = pieces.slice(start, at);
      const [key = '', sign, ...rest] = option.map(([piece]) => piece);
      const value =
        rest.length === 1 || !rest.some((piece) => piece.startsWith("'"))
          ? unquoted(rest.join(''))
          : undefined;
      if (sign === '=' && value !== undefined && isPlain(unquoted(key), value)) continue;
      // Past a mistake, only what stands before an equals sign is known to be a name.
      for (const [index, { 0: piece, index: from }] of option.entries()) {
        const isName =
          option[index + 1]?.[0] === '=' &&
          /^'?[\w.:-]+'?$/.test(piece) &&
          (index === 0 || piece.startsWith("'"));
        if (!isName && piece !== '=') secrets.add(from);
      }
    } while (words[at] === ',');
  }
  return secrets;
}

/**
 * A script with a star for each character of a secret, so that every place in it stays where it was.
 * It parses nothing, since a script with a mistake and an option in a comment have secrets too.
 */
export function masked(script: string): string {
  const secrets = secretsIn([...script.matchAll(PIECE)].filter(([piece]) => !isComment(piece)));
  const byOption = (text: string, keeps: (key: string, value: string) => boolean): string =>
    text.replace(OPTION, (all, key: string, sign: string, value: string) =>
      keeps(key, value) ? all : key + sign + stars(value),
    );
  const byPlace = script.replace(PIECE, (piece, from: number) =>
    secrets.has(from) ? hidden(piece) : isComment(piece) ? byOption(piece, isPlain) : piece,
  );
  // After a quote that is never closed, text and code have changed places.
  const isTorn = [...script.matchAll(PIECE)].some(
    ([piece]) => /^['`]/.test(piece) && !/^(['`])[^]*\1$/.test(piece),
  );
  return isTorn ? byOption(byPlace, isPlain) : byPlace;
}

/** Whether a script has stars where its secrets were, as one from a pipeline file does. */
export function lacksSecrets(script: string): boolean {
  return /'\s*=\s*'\*{3}[\s*]*'/.test(script);
}
