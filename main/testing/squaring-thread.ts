import { help } from '../host/helping';
import { squares } from './squares';

help({ squares });
