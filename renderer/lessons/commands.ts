import type { Command } from '../ui/command';
import { showGlossary } from './Glossary';
import { openCourse } from './stage';
import { showStartPage } from './StartPage';

export const commands: Command[] = [
  { id: 'start', title: 'Start page', group: 'Learn', run: showStartPage },
  { id: 'lessons', title: 'Lessons', group: 'Learn', run: openCourse },
  { id: 'glossary', title: 'Glossary', group: 'Learn', run: showGlossary },
];
