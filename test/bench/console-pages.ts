import { addDays } from "../../lib/base/clock.ts";
import { LARGEST, MIDDLING } from "./console-installation.ts";

/** A page counts only if it shows what it should, so that no refusal or error is timed. */
const page = (path, shows) => async (session) => {
  if (!shows.test(await session.page(path))) throw new Error(`${path} does not show ${shows}.`);
};

const preview = (path, name, args, figure) => async (session) => {
  if (!((await session.action(path, name, ...args))[figure] > 0)) throw new Error(`${name} counted no ${figure}.`);
};

function consoleOf(type, name, base, previewPolicy) {
  const entity = { type, name };
  const entries = /Memory created · Fact ID/;
  const until = addDays(new Date(), -60).toISOString().slice(0, 10);
  const patch = { retentionDays: 30, preferences: "disabled" };
  const facts = (query, shows = /aria-label="Facts"/) => page(`${base}/facts?${query}`, shows);
  const sections = {
    overview: page(base, /Facts by verdict/),
    usage: async (session) => {
      const { days } = await session.api("GET", `${base}/usage`);
      if (!days.every(({ recalls }) => recalls > 0)) throw new Error(`${base}/usage lacks a day.`);
    },
    facts: facts(""),
    "facts by repository": facts(`repository=${LARGEST}`),
    "facts by author": facts("author=person-11"),
    "facts by source": facts("source=codex"),
    "facts by unknown source": facts("source=nothing", /No fact matches/),
    "facts by verdict": facts("verification=unknown"),
    "facts by state": facts("state=hidden"),
    "facts never delivered": facts("delivered=never"),
    "facts, search": facts("q=handler-7.ts"),
    "facts, search without a match": facts("q=nothing", /matches<!-- --> among|matches among/),
    policy: page(`${base}/policy`, /Turning either off/),
    "policy, impact": preview(`${base}/policy`, previewPolicy, [name, patch], "facts"),
    "check access": page(`${base}/access?user=writer&repository=${MIDDLING}`, /person-1/),
    "members' preferences": page(`${base}/preferences`, /person-1/),
    "one member's": page(`${base}/preferences?user=person-0`, /Delete/),
    "export and delete": page(`${base}/data`, /Delete all facts/),
    "delete facts, preview": preview(`${base}/data`, "previewDeletion", [entity, "facts", {}], "memories"),
    "delete preferences, preview": preview(`${base}/data`, "previewDeletion", [entity, "preferences", {}], "memories"),
    "audit log": page(`${base}/audit`, entries),
    "audit log by action": page(`${base}/audit?action=policy`, /changed learning for/),
    "audit log by actor": page(`${base}/audit?actor=person-2999`, entries),
    "audit log by date": page(`${base}/audit?until=${until}`, entries),
  };
  return Object.entries(sections).map(([section, visit]) => ({ name: `${type}: ${section}`, visit }));
}

export const pages = [
  { name: "home", visit: page("/", /waiting for approval/) },
  ...consoleOf("organization", "acme", "/orgs/acme", "previewOrganizationPolicy"),
  ...consoleOf("enterprise", "acme-corp", "/enterprises/acme-corp", "previewEnterprisePolicy"),
  { name: "the median repository", visit: page(`/repos/${MIDDLING}`, /handler-\d+\.ts/) },
  // Its subjects and folders are counted from its own facts, so it grows with those.
  {
    name: "the largest repository",
    visit: page(`/repos/${LARGEST}`, /handler-\d+\.ts/),
    repo: LARGEST,
    untargeted: true,
  },
];
