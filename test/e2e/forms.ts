export const alert = (page) => page.getByRole("main").getByRole("alert");
export const link = (page, name) => page.getByRole("link", { name, exact: true });
export const stored = (page) => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));

/** Until then, typing would not reach the page's scripts. */
export const hydrated = (page) => page.waitForFunction(() => Object.keys(document.querySelector("main")).length > 0);

export async function repositoryWith(demo, name, count, { requireApproval = false } = {}) {
  const repo = await demo.as("org-owner").createRepository("acme", name);
  await demo.as("writer").push(repo, { files: { "a.ts": "const retries = 3;\n" } });
  await demo.api("org-owner").patch(`/repos/${repo}/policy`, { requireApproval });
  const facts = [];
  for (let index = 0; index < count; index++) {
    const request = { fact: `Rule ${index} holds`, citations: "a.ts:1" };
    facts.push((await demo.api("repo-admin").post(`/repos/${repo}/facts`, request)).body.memory);
  }
  return { repo, facts, url: `${demo.url}/repos/${repo}` };
}
