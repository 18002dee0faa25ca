import { Notice } from "@/app/_components/notices.tsx";
import { ProblemPage } from "@/app/_components/problem-page.tsx";
import { withQuery } from "@/app/_lib/links.ts";
import { BranchWarning } from "../fact-notices.tsx";
import { type FactPageProps, loadFact } from "../load-fact.ts";
import { EditForm } from "./edit-form.tsx";

export const metadata = { title: "Edit fact" };

export default async function EditFactPage(props: FactPageProps) {
  const { path, query, outcome } = await loadFact(props, "/edit");
  if (outcome.problem) return <ProblemPage problem={outcome.problem} plainPath={path} />;
  const { memory, editable, repository } = outcome.value;
  const gitRef = query.ref ?? repository.defaultBranch;
  return (
    <div className="mx-auto flex w-full max-w-2xl flex-col gap-4">
      <h1 className="border-b pb-2 font-semibold text-2xl">Edit fact</h1>
      <BranchWarning gitRef={gitRef} defaultBranch={repository.defaultBranch} />
      {editable && editable.state !== "suggested" && (
        <Notice tone="neutral">Your edit will wait for approval. Until then, agents get the approved version.</Notice>
      )}
      {editable?.approved && <Notice tone="neutral">An edit waits for approval already. This form adds to it.</Notice>}
      <EditForm key={memory.revision} memory={editable ?? memory} gitRef={gitRef} factPath={withQuery(path, query)} />
    </div>
  );
}
