import { createRequire } from "node:module";
import { randomNumbers, shuffled } from "../support/random.ts";

const CODE = "export const TIMEOUT = 5;\n";
export const FACT = { fact: "The timeout is 5 seconds", citations: "src/http.ts:1" };

/** Of each repository's twenty events. Those that Ibid lets go unstored, such as a check's steps, are left out. */
const SHARES = {
  push: 7,
  pull_request: 4,
  issue_comment: 4,
  pull_request_review_comment: 3,
  pull_request_review: 2,
};

const isRecord = (value) => value?.constructor === Object;

/** The sandbox's events have only the fields that matter, so GitHub's published examples give them the rest. */
function filledIn(real, example) {
  if (!isRecord(real) || !isRecord(example)) return real;
  const own = Object.entries(real).map(([name, value]) => [name, filledIn(value, example[name])]);
  return { ...example, ...Object.fromEntries(own) };
}

async function work(sandbox, name) {
  const [writer, owner] = [sandbox.as("writer"), sandbox.as("org-owner")];
  const repo = await owner.createRepository("acme", name);
  await writer.push(repo, { files: { "src/http.ts": CODE } });
  await writer.push(repo, { branch: "change", from: "main", files: { "src/retry.ts": CODE } });
  const number = await writer.openPull(repo, { head: "change" });
  await owner.issueComment(repo, number, "Thanks, I will look at this tomorrow.");
  await owner.reviewComment(repo, number, { body: "Is five enough here?", path: "src/retry.ts", line: 1 });
  await owner.review(repo, number, "Looks good to me.");
  return repo;
}

/** Makes repositories with a pull request each, and returns their events at GitHub's real size, shuffled. */
export async function webhookMix(cluster, count) {
  const definitions = createRequire(import.meta.url)("@octokit/webhooks-examples");
  const names = Array.from({ length: count }, (_, index) => `service-${index}`);
  const repos = [];
  const sent = await cluster.withheld(() =>
    Promise.all(
      Array.from({ length: 4 }, async () => {
        while (names.length > 0) repos.push(await work(cluster.sandbox, names.pop()));
      }),
    ),
  );
  const events = sent.map(({ event, body }) => ({ event, payload: JSON.parse(body) }));
  const deliveries = repos.toSorted().flatMap((repo) =>
    Object.entries(SHARES).flatMap(([event, share]) => {
      const own = events.filter((one) => one.event === event && one.payload.repository.full_name === repo);
      const [example] = definitions.find(({ name }) => name === event).examples;
      return Array.from({ length: share }, (_, index) => ({
        event,
        body: JSON.stringify(filledIn(own[index % own.length].payload, example)),
      }));
    }),
  );
  return { repos, deliveries: shuffled(deliveries, randomNumbers()) };
}
