import { generateKeyPair, randomBytes } from "node:crypto";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { writeEmptyRepository } from "../git/empty-repository.ts";
import { readJson, writeJson } from "../json-file.ts";
import { openDeliveryHistory } from "./delivery-history.ts";
import { FIRST_INSTALLED_ON, firstAccounts } from "./first-accounts.ts";
import { type Repository, type State, timestamp } from "./state.ts";

export type Store = Awaited<ReturnType<typeof openStore>>;

export function randomHex(length: number): string {
  return randomBytes(length / 2).toString("hex");
}

async function initialState(): Promise<State> {
  const { privateKey } = await promisify(generateKeyPair)("rsa", { modulusLength: 2048 });
  const { accounts, enterprises } = firstAccounts();
  const users = accounts.filter(({ type }) => type === "User");
  return {
    lastId: 1000,
    accounts,
    enterprises,
    secrets: {
      privateKey: privateKey.export({ type: "pkcs1", format: "pem" }).toString(),
      webhookSecret: randomHex(40),
      clientId: `Iv1.${randomHex(16)}`,
      clientSecret: randomHex(40),
    },
    personalTokens: Object.fromEntries(users.map(({ login }) => [login, `ghp_${randomHex(36)}`])),
    grants: [],
    installations: FIRST_INSTALLED_ON.map((account, index) => ({
      id: 501 + index,
      account,
      createdAt: timestamp(),
      suspendedAt: null,
    })),
    repositories: [],
  };
}

/** The data folder: one JSON file, the history of webhooks, and a bare git repository for each repository id. */
export async function openStore(dataDir: string) {
  const stateFile = resolve(dataDir, "sandbox.json");
  const gitRoot = resolve(dataDir, "sandbox-git");
  const scratchRoot = join(gitRoot, "scratch");
  await rm(scratchRoot, { recursive: true, force: true });
  await mkdir(scratchRoot, { recursive: true, mode: 0o700 });

  const state = readJson<State>(stateFile) ?? (await initialState());
  const save = () => writeJson(stateFile, state);
  save();
  const queues = new Map<number, Promise<unknown>>();

  return {
    state,
    save,
    deliveryHistory: openDeliveryHistory(resolve(dataDir, "sandbox-deliveries.jsonl")),
    nextId: () => ++state.lastId,

    /** Creates the directory on first use. */
    gitDir(repository: Pick<Repository, "id" | "lacksGitDir">): string {
      const gitDir = join(gitRoot, `${repository.id}.git`);
      if (repository.lacksGitDir) {
        writeEmptyRepository(gitDir);
        delete repository.lacksGitDir;
      }
      return gitDir;
    },

    /** One change to a repository's refs at a time. Never deliver a webhook inside: its receiver may call back. */
    exclusively<T>(repository: Repository, work: () => Promise<T>): Promise<T> {
      const result = (queues.get(repository.id) ?? Promise.resolve()).then(work, work);
      queues.set(repository.id, result);
      return result;
    },

    async inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
      const folder = await mkdtemp(join(scratchRoot, "work-"));
      try {
        return await work(folder);
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    },
  };
}
