const SECRET_KEY =
  /^(?!.?fields\.).*(?:pass(?:word|wd|phrase)?\b|pwd|secret|token|credential|jaas|auth|user[-._]?info|(?:api|access|account|private|keystore|license|sas|service)[-._]?key|connection[-._]?string)/is;

/** Its value may lack the closing quote. */
const OPTION = /('[\w.:-]{1,200}'\s*=\s*')([^']*(?:''[^']*)*)/g;
const SET_WITHOUT_QUOTES = /(\bSET\s+[\w.:-]{1,200}\s*=\s*)([^\r\n;]*)/gi;

const WITH_CLAUSE = /\bWITH\s*\([^]*?(?:\)\s*(?:;|AS\b|LIKE\b)|$)/gi;
/** Within a WITH: with other quotes, or no equals sign. */
const MISTYPED = /((?<=[(,]\s{0,100})['"`‘’][\w.:-]{1,200}['"`‘’](?!\s*=\s*')\s*[=:]?\s*)([^\r\n]*)/g;

const IN_URLS = [
  /(:\/\/[^\s:/@']{0,200}:)([^\s/']{1,500})(?=@)/g,
  /([?&;][\w.-]{0,40}(?:password|pwd|secret|token|key|sig)=)([^\s&;']+)/gi,
];

const stars = (secret: string): string => secret.replace(/[^\r\n]/g, '*');

function hidden(_all: string, key: string, value: string): string {
  if (SECRET_KEY.test(key)) return key + stars(value);
  return (
    key +
    IN_URLS.reduce(
      (url, part) => url.replace(part, (_, start: string, secret: string) => start + stars(secret)),
      value,
    )
  );
}

/**
 * A script with a star for each character of a secret, so that every place in it stays where it was.
 * It goes by the text alone, since a script with a mistake and an option in a comment have secrets too.
 */
export function masked(script: string): string {
  return script
    .replace(OPTION, hidden)
    .replace(SET_WITHOUT_QUOTES, hidden)
    .replace(WITH_CLAUSE, (clause) => clause.replace(MISTYPED, hidden));
}
