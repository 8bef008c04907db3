// What a process must know before it trusts a folder watcher instead of scanning the folder.

/** Only Linux queues the event before the write or deletion returns. */
export const WATCH_IS_RELIABLE = process.platform === "linux";

/** A periodic rescan finds changes that no watcher reports, such as another machine's writes to a shared disk. */
export const RESCAN_INTERVAL_MS = 10_000;

const nextLoopIteration = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** Two iterations of the event loop include a complete poll phase, which delivers every pending event. */
export const receivePendingEvents = (): Promise<void> => nextLoopIteration().then(nextLoopIteration);
