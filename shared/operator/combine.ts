/** The minimum over those that are not idle; if all are idle, their maximum. */
export function combine(lanes: readonly { watermark: number; idle: boolean }[]): number {
  let [minimum, maximum, active] = [Infinity, -Infinity, false];
  for (const { watermark, idle } of lanes) {
    maximum = Math.max(maximum, watermark);
    if (!idle) [minimum, active] = [Math.min(minimum, watermark), true];
  }
  return active ? minimum : maximum;
}
