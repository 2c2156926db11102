// "npm start [-- FILE]": installs and builds if need be, then is the "tidemark" command.

import { pathToFileURL } from 'node:url';
import './prepare.mjs';
import { cli } from './built.mjs';

// npm moves to the project's root, but a file is named from where the user is.
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
await import(pathToFileURL(cli).href);
