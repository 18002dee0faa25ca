import { IbidError } from "../base/errors.ts";
import { orUndefined } from "../base/or-undefined.ts";
import { agentOfMcpClient } from "../domain/agent-names.ts";
import type { Approval, MemoryView } from "../domain/memory.ts";
import { parseRequest } from "../domain/parse-request.ts";
import { factRequest, recallRequest, recheckRequest } from "../domain/requests.ts";
import type { MemoryBackend } from "../mcp/backend.ts";
import { createApi } from "./api.ts";
import { findContradictions } from "./contradictions.ts";
import { followSession } from "./hook/session-link.ts";
import { filesLoadedBy } from "./loaded-files.ts";
import { runNoteCommand } from "./notes.ts";
import { findPlace, type Place, readFirstKnown, sourcesOf } from "./place.ts";
import { recall } from "./recall.ts";
import { answerRecheck } from "./recheck.ts";
import { reportDeliveries } from "./report-deliveries.ts";
import { readConnection, readSettings } from "./settings.ts";
import { type LocalStoreAnswer, storeFact, storePreference } from "./store.ts";
import { requireMemoryOn, type Unattended } from "./switch.ts";
import { isTreeOf } from "./workspace.ts";

/** Below the 60-second timeout of MCP clients, so that the model sees our error. */
const TIMEOUT_MS = 30_000;

/** The on/off setting, the token and the working tree are read on every call, since each can change while an agent runs. */
export function localBackend(folder: string, options: Unattended): MemoryBackend {
  const connect = () => {
    requireMemoryOn(options);
    return createApi(readConnection(), TIMEOUT_MS);
  };
  /** Suggestions that await approval, which must be confirmed at the commit they were stored at. */
  const suggested = new Map<string, LocalStoreAnswer>();
  const sessionIn = followSession();
  const withSession = ({ workspace }: Place, args: Record<string, unknown>) => ({
    ...args,
    session: args.session || sessionIn(workspace?.root ?? folder),
  });

  return {
    async recall(args, clientName) {
      const api = connect();
      const place = await findPlace(folder);
      const request = parseRequest(recallRequest, withSession(place, args));
      const agent = agentOfMcpClient(clientName);
      request.loadedFiles ??= request.repository ? undefined : filesLoadedBy(agent, place.workspace?.root);
      const { receipt, ...answer } = await recall(api, place, request);
      const recalled = { ...answer, countDeliveries: () => reportDeliveries(api, agent ?? "mcp", [receipt]) };
      // Otherwise an unknown repository would look like one with no memories.
      const { allowed, blockedBy, detail = "" } = recalled.status.facts;
      return recalled.text || allowed || blockedBy ? recalled : { ...recalled, text: detail };
    },

    async contradictions({ repository, ref }) {
      const place = await findPlace(folder);
      const { workspace } = place;
      if (!workspace || sourcesOf(place).length === 0 || ref || (repository && !isTreeOf(workspace, `${repository}`)))
        return [];
      return findContradictions(connect(), workspace);
    },

    async store(scope, repository, input) {
      const api = connect();
      const request = parseRequest(factRequest, input);
      const place = await findPlace(folder);
      const answer = await (scope === "user" ? storePreference : storeFact)(api, place, repository, request);
      if (answer.memory.state === "suggested") suggested.set(answer.memory.id, answer);
      return answer;
    },

    async recheck(id, input) {
      return answerRecheck(connect(), await findPlace(folder), id, parseRequest(recheckRequest, input));
    },

    async vote(args) {
      const api = connect();
      const request = args as Record<string, unknown>;
      const send = (repository?: unknown) => api.call("POST", "/votes", { ...request, repository });
      const sources = request.id || request.repository ? [] : sourcesOf(await findPlace(folder));
      return sources.length > 0 ? readFirstKnown(sources, send) : send(request.repository);
    },

    async note(args) {
      const api = connect();
      const place = await findPlace(folder);
      return runNoteCommand(api, place, withSession(place, args));
    },

    hasHistory: () => orUndefined(readSettings)?.history === true,

    async queryHistory(query) {
      requireMemoryOn(options);
      if (readSettings().history === false) {
        const detail = "History is turned off on this machine. Its user can change that with `ibid history on`.";
        throw new IbidError("policy_blocked", detail, { blockedBy: "client" });
      }
      return (await import("./history/query.ts")).queryHistory(query);
    },

    forget: async (id) => connect().call("POST", `/memories/${encodeURIComponent(id)}/forget`),

    approval: () => connect().call<Approval>("GET", "/user/approval"),

    async confirm({ id, revision }, named) {
      const stored = suggested.get(id);
      suggested.delete(id);
      const route = `/memories/${encodeURIComponent(id)}/confirm`;
      const memory = await connect().call<MemoryView>("POST", route, { ref: named ?? stored?.ref, revision });
      if (!stored) return memory;
      const { verification, verificationReason, citations } = stored.memory;
      return { ...memory, verification, verificationReason, citations };
    },
  };
}
