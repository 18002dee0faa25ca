import { chmodSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Git keeps a fetch of this many files as a pack, and the objects of a small one loose. */
export const MANY_FILES = Object.fromEntries(
  Array.from({ length: 110 }, (_, index) => [`data/${index}.txt`, `entry ${index}\n`]),
);

export const loosePath = (mirror, id) => join(mirror, "objects", id.slice(0, 2), id.slice(2));

function writable(path) {
  chmodSync(path, 0o600);
  return path;
}

function packFile(mirror, ending) {
  const folder = join(mirror, "objects", "pack");
  return writable(
    join(
      folder,
      readdirSync(folder).find((name) => name.endsWith(ending)),
    ),
  );
}

/** In place, as a failing disk would, and so under a git that has the file open. */
export function flipBits(path, offsetsIn) {
  const bytes = readFileSync(writable(path));
  for (const offset of offsetsIn(bytes)) bytes[offset] ^= 0x10;
  writeFileSync(path, bytes, { flag: "r+" });
}

function replaceByFile(path) {
  rmSync(path, { recursive: true });
  writeFileSync(path, "not a folder");
}

/** Each takes a mirror and ids in it: `first` is a commit in its pack; `commit`, `tree` and `blob` are loose, on `branch`. */
export const damages = {
  "a truncated pack": (mirror) => truncateSync(packFile(mirror, ".pack"), 40),
  "a bit flipped in a pack": (mirror) => flipBits(packFile(mirror, ".pack"), () => [40]),
  "a bit flipped in a pack's index": (mirror, { first }) =>
    flipBits(packFile(mirror, ".idx"), (bytes) => [bytes.indexOf(Buffer.from(first, "hex")) + 19]),
  "a missing pack": (mirror) => {
    for (const ending of [".pack", ".idx"]) rmSync(packFile(mirror, ending));
  },
  "a missing commit": (mirror, { commit }) => rmSync(loosePath(mirror, commit)),
  "a missing tree": (mirror, { tree }) => rmSync(loosePath(mirror, tree)),
  "a missing blob": (mirror, { blob }) => rmSync(loosePath(mirror, blob)),
  "an empty object": (mirror, { blob }) => truncateSync(writable(loosePath(mirror, blob))),
  "an object with another's content": (mirror, { blob, otherBlob }) =>
    writeFileSync(writable(loosePath(mirror, blob)), readFileSync(loosePath(mirror, otherBlob))),
  "garbage in a ref": (mirror, { branch }) => writeFileSync(join(mirror, "refs/heads", branch), "\0\0\0"),
  "a ref to nothing": (mirror, { branch }) => writeFileSync(join(mirror, "refs/heads", branch), `${"1".repeat(40)}\n`),
  "garbage in packed-refs": (mirror) => writeFileSync(join(mirror, "packed-refs"), "garbage"),
  "garbage in HEAD": (mirror) => writeFileSync(join(mirror, "HEAD"), "garbage"),
  "garbage in its config": (mirror) => writeFileSync(join(mirror, "config"), "[[[ garbage"),
  "a truncated inventory": (mirror) => truncateSync(join(mirror, "inventory"), 20),
  "stale locks": (mirror, { branch }) => {
    for (const name of [`refs/heads/${branch}`, "packed-refs", "config"])
      writeFileSync(join(mirror, `${name}.lock`), "");
  },
  "a file in place of its folder": (mirror) => replaceByFile(mirror),
  "a file in place of the whole cache": (mirror) => replaceByFile(dirname(mirror)),
  "the whole cache deleted": (mirror) => rmSync(dirname(mirror), { recursive: true }),
};
