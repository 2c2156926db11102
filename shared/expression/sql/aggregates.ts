export function checkPlace(..._all: unknown[]): void {}
