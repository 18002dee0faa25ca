import { redirect } from "next/navigation";
import { ErrorNotice } from "@/app/_components/notices.tsx";
import { attempt } from "@/app/_lib/attempt.ts";
import { readQuery, type SearchParams } from "@/app/_lib/links.ts";
import { runtime } from "@/app/_lib/runtime.ts";

export const metadata = { title: "Set up" };

export default async function CallbackPage({ searchParams }: { searchParams: SearchParams }) {
  const { state, code } = await readQuery(searchParams, "state", "code");
  const { problem } = await attempt(runtime().setup.complete(state, code));
  if (!problem) redirect("/setup");
  return (
    <>
      <h1 className="font-semibold text-2xl">The App was not stored</h1>
      <ErrorNotice message={problem.message} />
    </>
  );
}
