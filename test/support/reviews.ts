export const RULE = "We always use the shared httpClient instead of fetch.";
export const withFetch = (name) =>
  `import { url } from "./url.ts";\n\nexport const ${name} = () => fetch(url("${name}"));\n`;
export const withClient = (name) => withFetch(name).replace("fetch(", "httpClient.get(");

/** Reviews, as people write them on the sandbox, and what Ibid makes of them. */
export function reviewing(stack) {
  let branches = 0;
  return {
    /** A pull request that adds a file, with a comment on its third line. */
    async reviewed(repo, body, by = "repo-admin") {
      const name = `load${++branches}`;
      const path = `src/${name}.ts`;
      const number = await stack.pull(repo, { [path]: withFetch(name) }, name);
      const comment = await stack.github(by).reviewComment(repo, number, { body, path, line: 3 });
      const commentPath = `/repos/${repo}/pulls/comments/${comment.id}`;
      return {
        number,
        path,
        comment,
        fix: () => stack.push(repo, { [path]: withClient(name) }, { branch: name }),
        merge: () => stack.github("writer").mergePull(repo, number, "squash"),
        edit: (body) => stack.github(by).request("PATCH", commentPath, { body }),
        remove: () => stack.github(by).request("DELETE", commentPath),
      };
    },

    async queue(repo) {
      await stack.settled();
      return (await stack.api("writer").get(`/repos/${repo}/suggestions`)).body.items;
    },

    decide: async (repo, verb, ids, login = "writer") =>
      (await stack.api(login).post(`/repos/${repo}/suggestions/${verb}`, { ids })).body,
  };
}
