import type { IbidCall } from "./administration.ts";

/** Who works with which agent, what they ask of it, and the file that it opens. */
const SESSIONS = [
  ["writer", "claude-code", "Round the total of a cart to whole cents", "src/money.ts"],
  ["repo-admin", "codex", "Why can a cart not hold more items?", "src/cart.ts"],
  ["writer", "claude-code", "Retry a charge without billing the order twice", "src/billing.ts"],
  ["reader", "gemini", "Show the prices on the receipt", "src/money.ts"],
  ["repo-admin", "codex", "Cancel an order and give back its stock", "src/orders.ts"],
] as const;

/** One day's sessions, as the recalls that their hooks would make. Some days are busier than others. */
export async function workForADay(call: IbidCall, repository: string, daysAgo: number): Promise<void> {
  for (let count = 0; count <= (daysAgo * 3) % 4; count++) {
    const [login, client, query, path] = SESSIONS[(daysAgo + count) % SESSIONS.length] ?? SESSIONS[0];
    const exclude: string[] = [];
    for (const asked of [{ moment: "start" }, { moment: "prompt", query }, { moment: "file", paths: [path] }]) {
      const { facts } = (await call(login, "POST", "/recall", { repository, client, exclude, limit: 3, ...asked })) as {
        facts: { id: string }[];
      };
      exclude.push(...facts.map(({ id }) => id.slice(0, 8)));
    }
  }
}
