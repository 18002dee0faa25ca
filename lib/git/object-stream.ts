import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { GitError, gitEnvironment } from "./run-git.ts";

export interface GitObject {
  id: string;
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
  /** Bytes still to come, the closing line feed among them. */
  remaining: number;
  chunks: Buffer[] | null;
}

const IDLE_MS = 10_000;

/** Reads objects through one `git cat-file --batch`, which starts when needed and ends when idle. */
export class ObjectStream {
  readonly #gitDir: string;
  readonly #maxBlobBytes: number;
  #child: ChildProcessWithoutNullStreams | undefined;
  #requests: Request[] = [];
  #unsent = "";
  #header = "";
  #incoming: Incoming | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(gitDir: string, maxBlobBytes: number) {
    this.#gitDir = gitDir;
    this.#maxBlobBytes = maxBlobBytes;
  }

  /** Takes object ids only, so nothing that a user wrote is ever read as a revision. Null if there is no such object. */
  read(id: string): Promise<GitObject | null> {
    if (!/^[0-9a-f]{4,64}$/.test(id)) return Promise.resolve(null);
    clearTimeout(this.#idleTimer);
    this.#child ??= this.#start();
    // Requests of one turn go in one write, which saves a system call and a switch of process for each.
    if (this.#unsent === "") setImmediate(() => this.#send());
    this.#unsent += `${id}\n`;
    return new Promise((resolve, reject) => this.#requests.push({ resolve, reject }));
  }

  close(): void {
    clearTimeout(this.#idleTimer);
    this.#child?.kill();
    this.#child = undefined;
    this.#unsent = "";
    this.#header = "";
    this.#incoming = undefined;
    for (const request of this.#requests.splice(0)) request.reject(new GitError("git cat-file ended early"));
  }

  #send(): void {
    this.#child?.stdin.write(this.#unsent);
    this.#unsent = "";
  }

  #start(): ChildProcessWithoutNullStreams {
    const child = spawn("git", ["cat-file", "--batch"], { env: gitEnvironment(this.#gitDir) });
    const ended = () => this.#child === child && this.close();
    child.on("error", ended).on("close", ended);
    child.stdin.on("error", ended);
    child.stderr.resume();
    child.stdout.on("data", (chunk: Buffer) => this.#child === child && this.#consume(chunk));
    return child;
  }

  #consume(chunk: Buffer): void {
    for (let offset = 0; offset < chunk.length; ) {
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
    if (size === undefined) this.#answer(null);
    else {
      const skip = type === "blob" && Number(size) > this.#maxBlobBytes;
      this.#incoming = { id, type, remaining: Number(size) + 1, chunks: skip ? null : [] };
    }
    return lineEnd + 1;
  }

  #consumeContent(incoming: Incoming, chunk: Buffer, offset: number): number {
    const part = chunk.subarray(offset, offset + incoming.remaining);
    incoming.chunks?.push(part);
    incoming.remaining -= part.length;
    if (incoming.remaining === 0) {
      this.#incoming = undefined;
      const { chunks } = incoming;
      const content = chunks && (chunks.length === 1 ? part : Buffer.concat(chunks)).subarray(0, -1);
      this.#answer({ id: incoming.id, type: incoming.type, content });
    }
    return offset + part.length;
  }

  #answer(object: GitObject | null): void {
    this.#requests.shift()?.resolve(object);
    if (this.#requests.length === 0) this.#idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
  }
}
