import { Tooltip } from 'radix-ui';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './ui/theme.css';
import './ui/ui.css';
import { listenToClipboard } from './canvas/clipboard';
import { startFiles } from './files/start';
import { acceptDrops } from './import/importing';
import { resumeLesson } from './lessons/stage';
import { App } from './shell/App';
import { listenForCommands } from './shell/keys';
import { followMode } from './shell/modes';
import { reportFaults } from './shell/report-faults';
import { askBeforeDetaching } from './sql/detaching';
import { followProblems } from './state/checked';
import { followCursor } from './state/moment';
import { recall } from './state/remembered';
import { followDocument } from './state/run';

reportFaults();
followDocument();
followProblems();
followCursor();
listenForCommands();
listenToClipboard();
acceptDrops();
askBeforeDetaching();
const recalled = recall();
followMode();
void recalled.then(startFiles).then(resumeLesson);

createRoot(document.querySelector('#root')!).render(
  <StrictMode>
    <Tooltip.Provider delayDuration={300}>
      <App />
    </Tooltip.Provider>
  </StrictMode>,
);
