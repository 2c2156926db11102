import type { Remedy } from '../../explanation/remedy';

// What may help when the job falls behind, or its checkpoints fail.

export const LOAD_REMEDIES: Record<string, Remedy> = {};
