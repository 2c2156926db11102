/**
 * Hands a value to the page that a reload brings, and gives the one that this page was handed.
 * A duplicate of the tab gets none, nor does another address opened in it.
 */
export function acrossReload<T>(name: string, leaving: () => T): T | undefined {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  if (!navigation) return undefined;
  const handed = sessionStorage.getItem(name);
  sessionStorage.removeItem(name);
  addEventListener('pagehide', () => sessionStorage.setItem(name, JSON.stringify([leaving()])));
  return handed && navigation.type === 'reload' ? ((JSON.parse(handed) as T[])[0] ?? undefined) : undefined;
}
