const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact' });

/** `6.4K`, where a whole count has no room. */
export const compactNumber = (value: number): string => COMPACT.format(value);
