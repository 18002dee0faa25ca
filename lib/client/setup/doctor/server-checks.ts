import { errorCodeOf, isIbidError } from "../../../base/errors.ts";
import { networkCause } from "../../../base/network-cause.ts";
import { followProxyVariables } from "../../../base/proxy.ts";
import type { PolicyStatus } from "../../../domain/policy.ts";
import type { Recollection } from "../../../domain/recall.ts";
import type { Api } from "../../api.ts";
import { type Finding, failed, ok, TIMEOUT_MS, warning } from "./finding.ts";

export async function checkServer(url: string): Promise<Finding> {
  await followProxyVariables();
  let response: Response;
  try {
    response = await fetch(`${url}/readyz`, { redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
  } catch (error) {
    const { cause, message } = error as Error;
    return failed(
      `${url} did not answer (${networkCause(error) ?? errorCodeOf(cause) ?? message}). Check the address, and that Ibid runs there.`,
    );
  }
  const { status, missing } = (await response.json().catch(() => null)) ?? {};
  if (!Array.isArray(missing))
    return failed(`${url} answered ${response.status}, but not as Ibid does. Check the address, and http or https.`);
  if (!response.ok) return failed(`${url} is not ready: ${status}. Tell its operator.`);
  if (missing.length > 0)
    return failed(
      `${url} has no GitHub App. Its operator must open the set-up link that it printed, or set ${missing.join(", ")}.`,
    );
  return ok(`${url} is ready.`);
}

export async function checkToken(api: Api): Promise<Finding> {
  try {
    await api.call("GET", "/status");
    return ok("The server accepts it.");
  } catch (error) {
    // The server calls GitHub only after it has accepted the token.
    if (isIbidError(error, "github_unavailable")) return warning(`The server accepts it. ${error.message}`);
    if (!isIbidError(error, "unauthenticated")) throw error;
    const fix = process.env.IBID_TOKEN?.trim() ? "Set IBID_TOKEN to a new one, or unset it." : "Run `ibid login`.";
    return failed(`It is wrong, expired or revoked. ${fix}`);
  }
}

/** A fork that Ibid does not serve can still read its upstream's facts. `readable` is the one to recall from. */
export async function checkAccess(
  api: Api,
  repository: string,
  upstream: string | null,
): Promise<Finding & { readable?: string }> {
  let status: PolicyStatus;
  try {
    status = await api.call("GET", `/status?${new URLSearchParams({ repository })}`);
  } catch (error) {
    if (!isIbidError(error, "not_found")) throw error;
    const unseen = `Ibid shows you no ${repository}: its GitHub App must be installed there, and you need access.`;
    const readable = upstream && (await checkAccess(api, upstream, null)).readable;
    return readable ? { ...warning(`${unseen} Facts come from ${upstream} only.`), readable } : failed(unseen);
  }
  const { facts, preferences } = status;
  if (!facts.allowed) return failed(facts.detail ?? `Facts are blocked by the ${facts.blockedBy}.`);
  const aboutFacts = facts.needsBillingEntity ? `Facts are recalled only. ${facts.detail}` : "Facts are allowed.";
  const aboutPreferences = preferences.detail ?? `Preferences are blocked by the ${preferences.blockedBy}.`;
  const finding = preferences.allowed
    ? ok("Facts and preferences are allowed.")
    : warning(preferences.needsBillingEntity ? aboutFacts : `${aboutFacts} ${aboutPreferences}`);
  return { ...finding, readable: repository };
}

export async function checkRecall(api: Api, repository: string): Promise<Finding> {
  const { facts, preferences } = await api.call<Recollection>("POST", "/recall", { repository, uncounted: true });
  if (facts.some(({ verification }) => verification === "unknown"))
    return warning(`The server could not read the code of ${repository}. Its operator will find why in the log.`);
  return ok(`Facts: ${facts.length}, preferences: ${preferences.length}.`);
}
