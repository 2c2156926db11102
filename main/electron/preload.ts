import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge } from '../../shared/protocol/host';
import { CHANNEL } from './channel';

const bridge: DesktopBridge = {
  post: (message) => ipcRenderer.send(CHANNEL, message),
  listen: (listener) => void ipcRenderer.on(CHANNEL, (_event, message: string) => listener(message)),
  pathOf: (file) => webUtils.getPathForFile(file as File),
};

contextBridge.exposeInMainWorld('tidemark', bridge);
