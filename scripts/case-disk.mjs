// A disk that keeps the letter case of names and ignores it in look-ups, as those of macOS and Windows do.
import { spawnSync } from "node:child_process";

/** `losetup -d` on a busy device detaches it once the mount has ended. */
const SET_UP = `set -e
mount -t tmpfs tmpfs /mnt
truncate -s 2G /mnt/disk.img
mkfs.exfat -c 4K /mnt/disk.img >/dev/null
mkdir /mnt/disk
device=$(losetup --find --show /mnt/disk.img)
mount.exfat-fuse "$device" /mnt/disk >/dev/null || failed=1
losetup -d "$device"
test -z "$failed"
"$@" && exit`;

/**
 * Runs the calling script again with an empty exFAT disk, and returns its folder there. Only that run sees the disk, and
 * however it ends, the driver ends with it. It needs Linux, root, exfatprogs and exfat-fuse.
 */
export function useCaseDisk() {
  if (process.env.CASE_DISK) return process.env.CASE_DISK;
  const namespaces = ["--mount", "--pid", "--kill-child", "--mount-proc"];
  const command = [...namespaces, "sh", "-c", SET_UP, "sh", process.execPath, ...process.argv.slice(1)];
  const env = { ...process.env, CASE_DISK: "/mnt/disk" };
  const { status, error } = spawnSync("unshare", command, { stdio: "inherit", env });
  if (error) console.error(`Cannot run unshare: ${error.message}`);
  process.exit(status ?? 1);
}
