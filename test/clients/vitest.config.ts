import { defineConfig } from "vitest/config";

/** Apart from the main configuration, so that no other command runs a vendor's client. */
export default defineConfig({
  test: { include: ["test/clients/*.test.ts"], testTimeout: 300_000, hookTimeout: 120_000, reporters: "verbose" },
});
