/** On a tie the earlier wins: commas turn up inside cells more often than the others do. */
export const SEPARATORS = { '\t': 'TSV', ';': 'CSV with semicolons', '|': 'CSV with bars', ',': 'CSV' };

export type Separator = keyof typeof SEPARATORS;
