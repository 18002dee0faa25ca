import { redirect } from "next/navigation";
import { EmptyState, ErrorNotice } from "../_components/notices.tsx";
import { SignInButton } from "../_components/session-buttons.tsx";
import { readQuery, type SearchParams } from "../_lib/links.ts";
import { runtime } from "../_lib/runtime.ts";

export const metadata = { title: "Sign in" };

const explanations = new Map([
  [
    "AccessDenied",
    "This server is for the accounts that have its GitHub App installed, and for their members and collaborators. If your organization uses single sign-on, start an SSO session for it on GitHub, then try again.",
  ],
  ["SessionRequired", "Your sign-in has ended."],
]);

export default async function SignInPage({ searchParams }: { searchParams: SearchParams }) {
  const { missing, publicUrl } = runtime();
  if (missing.length > 0) redirect("/setup");
  const { callbackUrl = "/", error } = await readQuery(searchParams, "callbackUrl", "error");
  const unexplained = "Signing in with GitHub failed. Try again. If it keeps failing, the server's log has the cause.";
  return (
    <EmptyState level={1} title="Sign in to Ibid">
      <p className="text-muted">
        See what coding agents remember about your repositories, and whether the code still agrees.
      </p>
      <ErrorNotice message={error && (explanations.get(error) ?? unexplained)} />
      <SignInButton callbackUrl={callbackUrl} publicUrl={publicUrl} />
      <p className="text-muted text-xs">
        If GitHub answers 404, this server's App is private, and only members of its owner can sign in.
      </p>
    </EmptyState>
  );
}
