import { notFound, redirect } from "next/navigation";
import { type ErrorCode, isIbidError } from "@/lib/base/errors.ts";

export interface Problem {
  code: ErrorCode;
  message: string;
}

export type Attempt<Value> = { value: Value; problem?: undefined } | { value?: undefined; problem: Problem };

/** Catches an operation's `IbidError` and returns it as a problem that a page or a form can show. */
export async function attempt<Value>(operation: Promise<Value>): Promise<Attempt<Value>> {
  try {
    return { value: await operation };
  } catch (error) {
    if (!isIbidError(error)) throw error;
    if (error.code === "unauthenticated") redirect("/sign-in?error=SessionRequired");
    return { problem: { code: error.code, message: error.message } };
  }
}

/** Like `attempt`, for a whole page: `not_found` renders the 404 page. */
export async function load<Value>(operation: Promise<Value>): Promise<Attempt<Value>> {
  const outcome = await attempt(operation);
  return outcome.problem?.code === "not_found" ? notFound() : outcome;
}
