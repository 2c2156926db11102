import { setDocument } from '../state/document';
import { host } from '../state/host';

export async function startFiles(): Promise<void> {
  setDocument((await host.start()).document);
}
