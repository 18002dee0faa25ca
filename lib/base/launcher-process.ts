import type { LauncherReport } from "./launcher.ts";
import { type Program, startChild } from "./program.ts";

// The helper process of launcher.ts. It ignores Ctrl+C, which a terminal sends to both, and exits with its parent.
process.on("disconnect", () => process.exit());
process.on("SIGINT", () => undefined);

process.on("message", async ({ id, program }: { id: number; program: Program }) => {
  const report = (fields: Omit<LauncherReport, "id">) => new Promise((sent) => process.send?.({ id, ...fields }, sent));
  try {
    const { stdout, ended } = startChild(program);
    const forward = async () => {
      for await (const chunk of stdout) await report({ chunk });
    };
    const [ending] = await Promise.all([ended, forward()]);
    await report({ ending });
  } catch (error) {
    await report({ failure: (error as Error).message });
  }
});
