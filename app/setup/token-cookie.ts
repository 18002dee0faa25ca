import { cookies } from "next/headers";
import { runtime } from "../_lib/runtime.ts";

const COOKIE = "ibid-setup";

export async function saveSetupToken({ secret, seconds }: { secret: string; seconds: number }): Promise<void> {
  const secure = runtime().publicUrl.startsWith("https:");
  (await cookies()).set(COOKIE, secret, { httpOnly: true, sameSite: "lax", secure, path: "/setup", maxAge: seconds });
}

export async function readSetupToken(): Promise<string | undefined> {
  return (await cookies()).get(COOKIE)?.value;
}
