import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

/** Undefined leaves it to Playwright's own. */
export function systemChromium() {
  return onPath('chromium', 'chromium-browser', 'google-chrome');
}

/** The flags keep the browser from doing anything of its own on the network. */
export function launchOptions() {
  return {
    executablePath: systemChromium(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  };
}
