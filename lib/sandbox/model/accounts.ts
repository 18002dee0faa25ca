export const ROLES = ["read", "triage", "write", "maintain", "admin"] as const;
export type Role = (typeof ROLES)[number];

export interface Account {
  id: number;
  login: string;
  type: "User" | "Organization" | "Bot";
  description: string;
  /** A user owns their own account. */
  owners: string[];
  /** The other members, with the role that each gets on a new repository. */
  members: Record<string, Role>;
  inEnterprise?: boolean;
}

export const ENTERPRISE = { id: 301, slug: "acme-corp", name: "Acme Corp" };
export const APP = { id: 401, slug: "ibid", name: "Ibid" };

function user(id: number, login: string, description: string): Account {
  return { id, login, type: "User", description, owners: [login], members: {} };
}

function organization(
  id: number,
  login: string,
  people: Pick<Account, "owners" | "members" | "inEnterprise">,
): Account {
  return { id, login, type: "Organization", description: `The ${login} organization`, ...people };
}

export const USERS = [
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
  organization(201, "acme", {
    owners: ["org-owner"],
    members: {
      "repo-admin": "admin",
      writer: "write",
      reader: "read",
      "two-orgs": "write",
      "enterprise-owner": "read",
    },
    inEnterprise: true,
  }),
  organization(202, "acme-labs", { owners: ["org-owner"], members: {}, inEnterprise: true }),
  organization(203, "globex", { owners: ["globex-owner"], members: { "two-orgs": "write" } }),
];

export const BOT: Account = { ...user(402, `${APP.slug}[bot]`, "The App"), type: "Bot", owners: [] };
export const ACCOUNTS = [...USERS, ...ORGANIZATIONS, BOT];
export const INSTALLED_ON = [...ORGANIZATIONS.map(({ login }) => login), "solo"];

export function findAccount(login: string): Account | undefined {
  return ACCOUNTS.find((account) => account.login === login.toLowerCase());
}

/** For logins that the sandbox itself recorded. */
export function accountOf(login: string): Account {
  const account = findAccount(login);
  if (!account) throw new Error(`The sandbox has no account named ${login}.`);
  return account;
}

export function belongsTo(account: Account, login: string): boolean {
  return account.owners.includes(login) || Object.hasOwn(account.members, login);
}

export function emailOf(login: string): string {
  return `${login}@sandbox.invalid`;
}
