import { Tooltip } from 'radix-ui';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './ui/theme.css';
import './ui/ui.css';
import { startFiles } from './files/start';
import { acceptDrops } from './import/importing';
import { App } from './shell/App';
import { listenForCommands } from './shell/keys';
import { followProblems } from './state/checked';
import { followCursor } from './state/moment';
import { followDocument } from './state/run';

followDocument();
followProblems();
followCursor();
listenForCommands();
acceptDrops();
void startFiles();

createRoot(document.querySelector('#root')!).render(
  <StrictMode>
    <Tooltip.Provider delayDuration={300}>
      <App />
    </Tooltip.Provider>
  </StrictMode>,
);
