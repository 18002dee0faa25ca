"use server";

import { attempt } from "../_lib/attempt.ts";
import { runtime } from "../_lib/runtime.ts";
import { readSetupToken, saveSetupToken } from "./token-cookie.ts";

async function begin(token: string, input: unknown) {
  const { setupToken, ...form } = await runtime().setup.begin(token, input);
  await saveSetupToken(setupToken);
  return form;
}

export async function beginSetupAction(token: string, input: unknown) {
  return attempt(begin(token, input));
}

export async function resendWebhooksAction() {
  return attempt(runtime().setup.resend(await readSetupToken()));
}

export async function changeOperatorsAction(input: unknown) {
  return attempt(runtime().setup.changeOperators(await readSetupToken(), input));
}
