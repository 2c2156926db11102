/** Signal 0 only asks whether a process is there. */
export function isDead(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    // EPERM is a live process of another user's.
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
