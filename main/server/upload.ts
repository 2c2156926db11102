import type { IncomingMessage } from 'node:http';
import { MAX_UPLOAD_BYTES, outcomeOf } from '../../shared/protocol/host';
import { keepHead, keepUpload } from '../host/folders';
import { page, type Page } from '../host/pages';

/** Keeps a file that was dropped on a page. As a call it would travel as text, and take many times as long. */
export async function takeUpload(request: IncomingMessage, home: string): Promise<Page> {
  const size = Number(request.headers['content-length']);
  if (!(size <= MAX_UPLOAD_BYTES)) return page(413, 'The file is too large, or of no stated size.');
  const query = new URLSearchParams(request.url!.split('?')[1]);
  const [name, keep] = [query.get('name') ?? '', query.get('part') === 'head' ? keepHead : keepUpload];
  const bytes = Buffer.allocUnsafe(size);
  let filled = 0;
  try {
    for await (const chunk of request) filled += (chunk as Buffer).copy(bytes, filled);
  } catch {
    return page(400, 'The file did not come whole.');
  }
  const kept = await outcomeOf(() => keep(home, name, bytes.subarray(0, filled)));
  return page(200, JSON.stringify(kept), 'application/json');
}
