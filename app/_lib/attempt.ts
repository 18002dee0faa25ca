import { notFound, redirect } from "next/navigation";
import { type ErrorCode, isIbidError } from "@/lib/base/errors.ts";
import { labelFields } from "./field-labels.ts";
import { signInPath, withQuery } from "./links.ts";
import { pageAddress } from "./page-address.ts";

export interface Problem {
  code: ErrorCode;
  message: string;
  concernsOneAccount?: boolean;
  /** The label that the message uses for each field that it names. */
  labels?: Record<string, string>;
}

export type Attempt<Value> = ({ value: Value; problem?: undefined } | { value?: undefined; problem: Problem }) & {
  /** The action changes nothing. */
  onlyRead?: boolean;
};

/** Catches an operation's `IbidError` and returns it as a problem that a page or a form can show, quoting `inputs`. */
export async function attempt<Value>(operation: Promise<Value>, inputs?: unknown[]): Promise<Attempt<Value>> {
  try {
    return { value: await operation };
  } catch (error) {
    if (!isIbidError(error)) throw error;
    const { code, concernsOneAccount } = error;
    // Advice for programs comes last, and begins with these words.
    const [message = ""] = error.message.split(" Through the API, ");
    if (code === "unauthenticated") {
      const { path, query } = await pageAddress();
      redirect(signInPath(withQuery(path, query), "SessionRequired"));
    }
    const namesFields = code === "invalid_request" || code === "too_large" || code === "ref_not_found";
    return {
      problem: {
        code,
        message,
        ...(concernsOneAccount && { concernsOneAccount }),
        ...(namesFields && labelFields(message, inputs)),
      },
    };
  }
}

/** Like `attempt`, for a whole page: `not_found` renders the 404 page. */
export async function load<Value>(operation: Promise<Value>): Promise<Attempt<Value>> {
  const outcome = await attempt(operation);
  return outcome.problem?.code === "not_found" ? notFound() : outcome;
}
