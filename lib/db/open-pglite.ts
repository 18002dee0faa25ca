import { existsSync, fsyncSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { type Extension, PGlite } from "@electric-sql/pglite";
import { renameDurably, syncFolder, syncTree } from "../base/fsync.ts";

/** The parts that are used here of NODEFS, Emscripten's file system, through which PGlite accesses the disk. */
interface NodeFs {
  node_ops: { mknod(parent: object, ...rest: unknown[]): object };
  stream_ops: { fsync?(stream: { nfd: number }): number };
  realPath(node: object): string;
  /** Turns Node's errors into PostgreSQL's `errno`. */
  tryFSOperation(operation: () => void): void;
}

/** NODEFS has no `fsync`, so PostgreSQL's calls would succeed and do nothing. */
function addFsync(nodeFs: NodeFs): void {
  // PostgreSQL does not sync the folder of a new table's file, and relies on the file system for that.
  const unsyncedFolders = new Set<string>();
  const { mknod } = nodeFs.node_ops;
  nodeFs.node_ops.mknod = (parent, ...rest) => {
    unsyncedFolders.add(nodeFs.realPath(parent));
    return mknod(parent, ...rest);
  };
  nodeFs.stream_ops.fsync = ({ nfd }) => {
    nodeFs.tryFSOperation(() => {
      fsyncSync(nfd);
      for (const folder of unsyncedFolders) syncFolder(folder);
      unsyncedFolders.clear();
    });
    return 0;
  };
}

/** An extension is installed before PostgreSQL starts, so fsync also works during recovery. */
const fsync: Extension = {
  name: "fsync",
  async setup(_, options) {
    const preRun = [...options.preRun, ({ NODEFS }: { NODEFS: NodeFs }) => addFsync(NODEFS)];
    return { emscriptenOpts: { ...options, preRun } };
  },
};

const startParams = [
  // -F turns fsync off.
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
  // The default is fdatasync, which Emscripten ignores.
  ...["-c", "wal_sync_method=fsync"],
  // A checkpoint keeps no more of the write-ahead log than this.
  ...["-c", "max_wal_size=64MB", "-c", "min_wal_size=32MB"],
];

/** Opens or creates the database in a folder. Commits are synced to disk before they are acknowledged. */
export async function openPglite(folder: string): Promise<PGlite> {
  if (!existsSync(folder)) await create(folder);
  return PGlite.create(folder, { startParams, extensions: { fsync } });
}

/** Creates it in a temporary folder, so that an interrupted first start leaves no partial database. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { recursive: true });
  await (await PGlite.create(draft)).close();
  syncTree(draft);
  renameDurably(draft, folder);
}
