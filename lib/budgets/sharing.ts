export type Share<T> = (key: string, work: () => Promise<T>) => Promise<T>;

/** Whoever asks while work with the same key is under way gets that work's result. */
export function sharing<T>(): Share<T> {
  const running = new Map<string, Promise<T>>();
  return (key, work) => {
    const result = running.get(key) ?? work().finally(() => running.delete(key));
    running.set(key, result);
    return result;
  };
}
