/** Collects the keys requested in one turn of the event loop, and loads them in one batch. */
export function batched<Key, Value>(
  load: (keys: Key[]) => Promise<Map<Key, Value>>,
): (key: Key) => Promise<Value | undefined> {
  let open: { keys: Key[]; loaded: Promise<Map<Key, Value>> } | undefined;
  return async (key) => {
    if (!open) {
      const keys: Key[] = [];
      const loaded = new Promise((resolve) => setImmediate(resolve)).then(() => {
        open = undefined;
        return load(keys);
      });
      open = { keys, loaded };
    }
    open.keys.push(key);
    return (await open.loaded).get(key);
  };
}
