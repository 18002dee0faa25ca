import { expect, test, vi } from "vitest";
import { connectToGitHub } from "../../../lib/github/gateway.ts";
import { startSandbox } from "../../../lib/sandbox/start-sandbox.ts";
import { statusOf } from "./rig.ts";
import { useRig } from "./use-rig.ts";

const rig = await useRig();

test("every attempt is listed for three days, across a restart, and can be delivered again", async () => {
  const { webhooks, dataDir } = rig.sandbox;
  expect(await statusOf(rig.owner, "GET /app/hook/deliveries")).toBe(401);
  await webhooks.send({ id: "first", event: "team", body: '{"action":"é","installation":{"id":7}}', status: null });
  rig.sandbox.connect({ appUrl: "" });
  for (let index = 0; index < 100; index++)
    await webhooks.send({ id: `lost-${index}`, event: "push", body: `{"action":"${index}"}`, status: null });
  await rig.sandbox.close();

  const sandbox = await startSandbox({ dataDir, port: 0 });
  try {
    sandbox.connect({ appUrl: rig.appUrl });
    const { github } = await connectToGitHub(sandbox.app, sandbox.apiUrl);
    const { attempts, next } = await github.deliveries();
    expect(new Set(attempts.map(({ id }) => id)).size).toBe(100);
    expect(attempts[0]).toMatchObject({ guid: "lost-99", statusCode: 0, status: "failed to connect to host" });
    expect(attempts[0].id).toBeGreaterThan(2n ** 53n);
    expect(await github.deliveries(next)).toMatchObject({
      attempts: [{ guid: "first", event: "team", statusCode: 202, status: "OK", installationId: 7n }],
      next: null,
    });

    const received = await rig.webhooksOf(async () => {
      expect(await github.redeliver(attempts[2].id)).toBe(true);
      const newest = async () => (await github.deliveries()).attempts[0];
      await vi.waitFor(async () => expect(await newest()).toMatchObject({ guid: "lost-97", succeeded: true }), 30_000);
    });
    expect(received.map(({ name }) => name)).toEqual(["push.97"]);

    vi.setSystemTime(Date.now() + 73 * 3_600_000);
    expect((await github.deliveries()).attempts).toEqual([]);
    expect(await github.redeliver(attempts[2].id)).toBe(false);
  } finally {
    vi.useRealTimers();
    await sandbox.close();
  }
});
