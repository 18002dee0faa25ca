import { challengePattern, loginCode, machineNamePattern } from "@/lib/domain/login.ts";
import { EmptyState } from "../_components/notices.tsx";
import { readQuery, type SearchParams, withQuery } from "../_lib/links.ts";
import { requireViewer } from "../_lib/viewer.ts";
import { Approval } from "./approval.tsx";

export const metadata = { title: "Sign in a machine" };

export default async function LoginPage({ searchParams }: { searchParams: SearchParams }) {
  const query = await readQuery(searchParams, "challenge", "name");
  const { actor } = await requireViewer(withQuery("/login", query));
  const { challenge = "", name = "" } = query;
  if (!challengePattern.test(challenge) || !machineNamePattern.test(name)) {
    return (
      <EmptyState level={1} title="This link is incomplete">
        <p className="text-muted">
          Run <code>ibid login</code> in a terminal, and open the whole link that it prints.
        </p>
      </EmptyState>
    );
  }
  return <Approval key={challenge} challenge={challenge} name={name} code={loginCode(challenge)} login={actor.login} />;
}
