/** Runs `work` with a signal that aborts when the time is up, or when `outer` does. */
export async function withTimeout<T>(
  milliseconds: number | undefined,
  outer: AbortSignal,
  reason: Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const forward = (): void => controller.abort(outer.reason);
  const timer =
    milliseconds === undefined ? undefined : setTimeout(() => controller.abort(reason), milliseconds);
  outer.addEventListener("abort", forward);
  try {
    const result = await work(controller.signal);
    controller.signal.throwIfAborted();
    return result;
  } finally {
    clearTimeout(timer);
    outer.removeEventListener("abort", forward);
  }
}
