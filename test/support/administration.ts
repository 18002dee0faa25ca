import { expect } from "vitest";

/** Short ways to set policy and to export, for the stack that `current` returns. */
export function administration(current) {
  async function succeed(call) {
    const { status, body } = await call;
    expect(status, body?.detail).toBeLessThan(300);
    return body;
  }

  return {
    /** Of the enterprise, an organization or a repository, as its owner. */
    policy(name, patch) {
      const folder = name === "acme-corp" ? "enterprises" : name.includes("/") ? "repos" : "orgs";
      const owner =
        name === "acme-corp" ? "enterprise-owner" : name.startsWith("globex") ? "globex-owner" : "org-owner";
      return succeed(current().api(owner).patch(`/${folder}/${name}/policy`, patch));
    },

    chooseEntity: (login, organization) =>
      succeed(
        current()
          .api(login)
          .patch("/user/settings", { defaultBillingEntity: { type: "organization", login: organization } }),
      ),

    async resetPolicy() {
      const { db } = current().context;
      const defaults = { factsPolicy: "all", retentionDays: null };
      await db.enterprise.updateMany({ data: { ...defaults, preferencesPolicy: "delegate", ownsPreferences: false } });
      await db.account.updateMany({
        data: { ...defaults, preferencesEnabled: false, selectedByEnterprise: false, sensitivePaths: [] },
      });
      await db.repository.updateMany({ data: { selectedByOwner: false } });
      await db.user.updateMany({
        data: {
          preferencesEnabled: true,
          factsEnabled: true,
          requireApproval: false,
          preferencesVersion: { increment: 1 },
          defaultBillingId: null,
        },
      });
    },

    /** Requests an export, waits for it, and returns its records. */
    async export(login, path, request) {
      const { id } = await succeed(current().api(login).post(`${path}/exports`, request));
      await current().settled();
      return succeed(current().api(login).get(`/exports/${id}/download`));
    },
  };
}
