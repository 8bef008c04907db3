// What a process must know before it trusts a folder watcher instead of scanning the folder.
import fs from "node:fs";

/** A periodic rescan finds changes that no watcher reports, such as another machine's writes to a shared disk. */
export const RESCAN_INTERVAL_MS = 10_000;

/** Prompts are further apart than the usual interval, so each would pay for a scan that a local disk hardly needs. */
const LOCAL_RESCAN_INTERVAL_MS = 600_000;
/** The Linux magic numbers of ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

/** How long a watcher of this file or folder can be trusted without a scan. */
export const rescanIntervalFor = (watched: string): number =>
  LOCAL_FILE_SYSTEMS.includes(fs.statfsSync(watched).type) ? LOCAL_RESCAN_INTERVAL_MS : RESCAN_INTERVAL_MS;

const nextLoopIteration = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** Two iterations of the event loop include a complete poll phase, which delivers every pending event. */
export const receivePendingEvents = (): Promise<void> => nextLoopIteration().then(nextLoopIteration);
