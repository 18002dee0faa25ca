import { type Account, BOT, HOME_ORGANIZATION_ID } from "./accounts.ts";
import type { State } from "./state.ts";

const ENTERPRISE = { id: 301, slug: "acme-corp", name: "Acme Corp", owners: ["enterprise-owner"] };

function user(id: number, login: string, description: string): Account {
  return { id, login, type: "User", description, owners: [login], members: {} };
}

function organization(
  id: number,
  login: string,
  people: Pick<Account, "owners" | "members" | "enterpriseId">,
): Account {
  return { id, login, type: "Organization", description: `The ${login} organization`, ...people };
}

const USERS = [
  user(101, "writer", "Member of acme, with write access"),
  user(102, "reader", "Member of acme, with read access"),
  user(103, "repo-admin", "Member of acme, admin of its repositories"),
  user(104, "org-owner", "Owner of acme and acme-labs"),
  user(105, "enterprise-owner", "Owner of acme-corp; member of acme, with read access"),
  user(106, "globex-owner", "Owner of globex"),
  user(107, "two-orgs", "Member of acme and globex, with write access in both"),
  user(108, "solo", "In no organization"),
];

const ORGANIZATIONS = [
  organization(HOME_ORGANIZATION_ID, "acme", {
    owners: ["org-owner"],
    members: {
      "repo-admin": "admin",
      writer: "write",
      reader: "read",
      "two-orgs": "write",
      "enterprise-owner": "read",
    },
    enterpriseId: ENTERPRISE.id,
  }),
  organization(202, "acme-labs", { owners: ["org-owner"], members: {}, enterpriseId: ENTERPRISE.id }),
  organization(203, "globex", { owners: ["globex-owner"], members: { "two-orgs": "write" } }),
];

export const FIRST_INSTALLED_ON = [...ORGANIZATIONS.map(({ login }) => login), "solo"];

/** Copies, since one process may run several sandboxes and each changes its own. */
export function firstAccounts(): Pick<State, "accounts" | "enterprises"> {
  return structuredClone({ accounts: [...USERS, ...ORGANIZATIONS, BOT], enterprises: [ENTERPRISE] });
}
