import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { isInside } from './disk';

/** The page runs its own scripts only, and reaches nothing but its host. */
const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The dialog library and the diagram preview add style elements as they go.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

export interface Page {
  status: number;
  headers: Record<string, string>;
  body: Uint8Array | string;
}

export function page(status: number, body: Page['body'], type = 'text/plain; charset=utf-8'): Page {
  const headers = {
    'Content-Type': type,
    'Content-Security-Policy': CONTENT_POLICY,
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Cross-Origin-Resource-Policy': 'same-origin',
    'X-Content-Type-Options': 'nosniff',
    'Referrer-Policy': 'no-referrer',
    'Cache-Control': 'no-store',
  };
  return { status, headers, body };
}

/** The file of the built renderer in `folder` at a URL's path, for the server and the desktop app alike. */
export async function rendererPage(folder: string, urlPath: string): Promise<Page> {
  try {
    const path = join(folder, urlPath === '/' ? 'index.html' : decodeURIComponent(urlPath));
    if (isInside(folder, path)) {
      return page(200, await readFile(path), TYPES[extname(path)] ?? 'application/octet-stream');
    }
  } catch {
    // A malformed path and a missing file get the same answer.
  }
  return page(404, 'There is no such page.');
}
