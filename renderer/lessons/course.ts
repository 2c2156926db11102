import { courseOf } from '../../shared/lessons/lesson';

export const COURSE = courseOf(
  import.meta.glob('../../lessons/*/*.json', { eager: true, import: 'default' }),
);
