import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './ui/theme.css';
import './ui/ui.css';
import { startFiles } from './files/start';
import { App } from './shell/App';
import { listenForCommands } from './shell/keys';
import { followProblems } from './state/checked';
import { followCursor } from './state/moment';
import { followDocument } from './state/run';

followDocument();
followProblems();
followCursor();
listenForCommands();
void startFiles();

createRoot(document.querySelector('#root')!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
