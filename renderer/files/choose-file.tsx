import type { FileRequest, Startup } from '../../shared/protocol/host';
import { useDocument } from '../state/document';
import { host } from '../state/host';
import { openDialog } from '../ui/Dialog';
import { FileDialog, type OtherWay } from './FileDialog';
import { folderOf, isAbsolute } from './paths';

let shell: Startup['shell'] = 'browser';
let lastFolder: string | undefined;

export function setShell(name: Startup['shell']): void {
  shell = name;
}

export function isDesktop(): boolean {
  return shell === 'desktop';
}

/** A path from the user, who has agreed to overwrite it if need be. Starts where they last worked. */
export async function chooseFile(request: FileRequest, otherWay?: OtherWay): Promise<string | undefined> {
  const { near = '' } = request;
  const folder = lastFolder ?? folderOf(useDocument.getState().path ?? '');
  const asked = { ...request, near: (isAbsolute(near) ? near : folder + near) || undefined };
  const path = await (isDesktop()
    ? host.pickFile(asked)
    : openDialog<string>((close) => <FileDialog request={asked} otherWay={otherWay} close={close} />));
  if (path !== undefined) lastFolder = folderOf(path);
  return path;
}
