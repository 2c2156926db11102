import { courseOf } from '../../shared/lessons/lesson';
import { NODE_TYPES } from '../../shared/nodes/types';

export const COURSE = courseOf(
  import.meta.glob('../../lessons/*/*.json', { eager: true, import: 'default' }),
);

const used = COURSE.flatMap(({ pipelines }) => Object.values(pipelines)).flatMap(({ nodes }) => nodes);

/** Beside a challenge there is room only for the types that the course uses. */
export const TAUGHT_TYPES = NODE_TYPES.filter(({ name }) => used.some(({ type }) => type === name));
