/** Why bytes cannot be unpacked, besides damage. The first two are zlib's codes for "cut short" and "past the limit". */
export type Fault = 'Z_BUF_ERROR' | 'ERR_BUFFER_TOO_LARGE' | 'DICTIONARY' | 'WINDOW';

export function fault(code: Fault): Error {
  return Object.assign(new Error(code), { code });
}
