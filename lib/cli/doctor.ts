import { diagnose } from "../client/setup/doctor/diagnose.ts";

export async function doctor(options: { output: "text" | "json"; enableMemory?: boolean }): Promise<void> {
  const asText = options.output === "text";
  const checks = await diagnose(process.cwd(), options.enableMemory ?? false, ({ name, status, detail }) => {
    if (asText) console.log(`${(status === "failed" ? "FAILED" : status).padEnd(8)} ${name.padEnd(14)} ${detail}`);
  });
  const broken = checks.filter(({ status }) => status === "failed").map(({ name }) => name);
  if (asText) console.log(broken.length > 0 ? `\nBroken: ${broken.join(", ")}.` : "\nEvery link works.");
  else console.log(JSON.stringify({ ok: broken.length === 0, broken, checks }, null, 2));
  process.exitCode = broken.length > 0 ? 1 : 0;
}
