import { confirm } from '../files/ask';
import { chooseFile } from '../files/choose-file';
import { fileName, within } from '../files/paths';
import { host } from '../state/host';

/** A folder that holds something else gets the project in a new one, and a project is replaced only if the user agrees. */
async function roomIn(folder: string, name: string): Promise<string | undefined> {
  const listed = await host.listFolder(folder);
  // If it is not there it is made; if it cannot be written, the writing says why.
  if (listed.status !== 'done' || listed.value.path !== folder) return folder;
  const { entries } = listed.value;
  if (entries.length === 0) return folder;
  if (entries.every((entry) => entry.name !== 'pom.xml')) return roomIn(within(listed.value, name), name);
  const text = `${folder} holds a Maven project already. The export replaces its files, and keeps a copy of each that you wrote or edited.`;
  return (await confirm(`Replace the project in ${fileName(folder)}?`, text, 'Replace')) ? folder : undefined;
}

export async function chooseProjectFolder(name: string): Promise<string | undefined> {
  const title = "Choose the project's folder";
  const folder = await chooseFile({ mode: 'folder', title, extensions: [], near: name });
  return folder === undefined ? undefined : roomIn(folder, name);
}
