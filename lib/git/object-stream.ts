import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createHash, type Hash } from "node:crypto";
import type { ProcessSlots, SlotHolder } from "./process-slots.ts";
import { CorruptMirror, GitError, gitEnvironment } from "./run-git.ts";

export interface GitObject {
  id: string;
  /** `ambiguous` for an abbreviated id that several objects have. */
  type: string;
  /** Null for a blob past the size limit. */
  content: Buffer | null;
}

interface Request {
  resolve(object: GitObject | null): void;
  reject(error: Error): void;
}

interface Incoming {
  id: string;
  type: string;
  /** The bytes still to read, including the trailing line feed. */
  remaining: number;
  chunks: Buffer[] | null;
  hash: Hash | undefined;
}

export interface StreamOptions {
  slots?: ProcessSlots;
  /** Verifies each object's hash, which `git cat-file` does not do. */
  verify?: boolean;
}

const IDLE_TIMEOUT_MS = 10_000;
/** The idle timeout while other streams wait for a process slot: long enough for the same request's next read. */
const BRIEF_IDLE_TIMEOUT_MS = 20;

/** Reads objects through one `git cat-file --batch`, which starts when needed and ends when idle. */
export class ObjectStream implements SlotHolder {
  readonly #gitDir: string;
  readonly #maxBlobBytes: number;
  readonly #options: StreamOptions;
  #child: ChildProcessWithoutNullStreams | undefined;
  #requests: Request[] = [];
  #unsent = "";
  #header = "";
  #incoming: Incoming | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(gitDir: string, maxBlobBytes: number, options: StreamOptions = {}) {
    this.#options = options;
    this.#gitDir = gitDir;
    this.#maxBlobBytes = maxBlobBytes;
  }

  /** Accepts only object ids, so user input is never parsed as a revision. Null if there is no such object. */
  read(id: string): Promise<GitObject | null> {
    if (!/^[0-9a-f]{4,64}$/.test(id)) return Promise.resolve(null);
    clearTimeout(this.#idleTimer);
    // Batch the requests of one event loop turn into one write, which saves a system call and a context switch for
    // each.
    if (this.#unsent === "") setImmediate(() => this.#send());
    this.#unsent += `${id}\n`;
    return new Promise((resolve, reject) => {
      this.#requests.push({ resolve, reject });
      if (this.#child) return;
      if (this.#options.slots) this.#options.slots.acquire(this);
      else this.start();
    });
  }

  isIdle(): boolean {
    return this.#requests.length === 0;
  }

  close(failure: Error = new GitError("git cat-file ended early")): void {
    clearTimeout(this.#idleTimer);
    this.#child?.kill();
    this.#child = undefined;
    this.#unsent = "";
    this.#header = "";
    this.#incoming = undefined;
    for (const request of this.#requests.splice(0)) request.reject(failure);
    this.#options.slots?.release(this);
  }

  #send(): void {
    if (!this.#child || this.#unsent === "") return;
    this.#child.stdin.write(this.#unsent);
    this.#unsent = "";
  }

  start(): void {
    try {
      const child = spawn("git", ["cat-file", "--batch"], { env: gitEnvironment(this.#gitDir) });
      this.#child = child;
      const ended = (code: number | null) =>
        this.#child === child && this.close(new GitError("git cat-file ended early", code));
      child.on("error", () => ended(null));
      // Truncating a pack under a running git kills it with SIGBUS.
      child.on("close", (code, signal) => ended(signal === "SIGBUS" || signal === "SIGSEGV" ? 128 : code));
      // Ignore EPIPE: the exit code follows and says more.
      child.stdin.on("error", () => undefined);
      child.stderr.resume();
      child.stdout.on("data", (chunk: Buffer) => this.#consume(child, chunk));
      this.#send();
    } catch {
      this.close(new GitError("git cat-file could not be started"));
    }
  }

  #consume(child: ChildProcessWithoutNullStreams, chunk: Buffer): void {
    for (let offset = 0; offset < chunk.length && this.#child === child; ) {
      offset = this.#incoming
        ? this.#consumeContent(this.#incoming, chunk, offset)
        : this.#consumeHeader(chunk, offset);
    }
  }

  #consumeHeader(chunk: Buffer, offset: number): number {
    const lineEnd = chunk.indexOf(10, offset);
    this.#header += chunk.toString("latin1", offset, lineEnd < 0 ? undefined : lineEnd);
    if (lineEnd < 0) return chunk.length;
    const [id = "", type = "", size] = this.#header.split(" ");
    this.#header = "";
    if (size === undefined) this.#answer(type === "ambiguous" ? { id, type, content: null } : null);
    else if (!/^\d+$/.test(size)) this.close(new CorruptMirror("git cat-file printed a malformed header"));
    else {
      const hash = this.#options.verify ? createHash("sha1").update(`${type} ${size}\0`) : undefined;
      const skip = type === "blob" && Number(size) > this.#maxBlobBytes;
      this.#incoming = { id, type, remaining: Number(size) + 1, chunks: skip ? null : [], hash };
    }
    return lineEnd + 1;
  }

  #consumeContent(incoming: Incoming, chunk: Buffer, offset: number): number {
    const part = chunk.subarray(offset, offset + incoming.remaining);
    incoming.chunks?.push(part);
    incoming.remaining -= part.length;
    incoming.hash?.update(incoming.remaining === 0 ? part.subarray(0, -1) : part);
    if (incoming.remaining === 0 && incoming.hash && incoming.hash.digest("hex") !== incoming.id) {
      this.close(new CorruptMirror(`The object ${incoming.id} does not match its id`));
    } else if (incoming.remaining === 0) {
      this.#incoming = undefined;
      const { chunks } = incoming;
      const content = chunks && (chunks.length === 1 ? part : Buffer.concat(chunks)).subarray(0, -1);
      this.#answer({ id: incoming.id, type: incoming.type, content });
    }
    return offset + part.length;
  }

  #answer(object: GitObject | null): void {
    this.#requests.shift()?.resolve(object);
    if (!this.isIdle()) return;
    const timeoutMs = this.#options.slots?.hasWaiters ? BRIEF_IDLE_TIMEOUT_MS : IDLE_TIMEOUT_MS;
    this.#idleTimer = setTimeout(() => this.close(), timeoutMs).unref();
  }
}
