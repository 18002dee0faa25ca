import { diagnose } from "../client/setup/doctor/diagnose.ts";

export async function doctor(options: { output: "text" | "json"; enableMemory?: boolean }): Promise<void> {
  const asText = options.output === "text";
  const checks = await diagnose(process.cwd(), options.enableMemory ?? false, ({ name, status, detail }) => {
    if (asText) console.log(`${(status === "failed" ? "FAILED" : status).padEnd(8)} ${name.padEnd(14)} ${detail}`);
  });
  const broken = checks.filter(({ status }) => status === "failed").map(({ name }) => name);
  const doubtful = checks.filter(({ status }) => status === "warning").map(({ name }) => name);
  const unbroken = doubtful.length > 0 ? `See the warnings for ${doubtful.join(", ")}.` : "Every link works.";
  if (asText) console.log(`\n${broken.length > 0 ? `Broken: ${broken.join(", ")}.` : unbroken}`);
  else console.log(JSON.stringify({ ok: broken.length === 0, broken, checks }, null, 2));
  process.exitCode = broken.length > 0 ? 1 : 0;
}
