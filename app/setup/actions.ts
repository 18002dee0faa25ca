"use server";

import { attempt } from "../_lib/attempt.ts";
import { runtime } from "../_lib/runtime.ts";
import { keepPass, keptPass } from "./pass.ts";

async function begin(token: string, input: unknown) {
  const { pass, ...form } = await runtime().setup.begin(token, input);
  await keepPass(pass);
  return form;
}

export async function beginSetupAction(token: string, input: unknown) {
  return attempt(begin(token, input));
}

export async function resendWebhooksAction() {
  return attempt(runtime().setup.resend(await keptPass()));
}
