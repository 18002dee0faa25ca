import { redirect } from "next/navigation";
import { AutoRefresh } from "../_components/auto-refresh.tsx";
import { ErrorNotice } from "../_components/notices.tsx";
import { attempt } from "../_lib/attempt.ts";
import { readQuery, type SearchParams } from "../_lib/links.ts";
import { runtime } from "../_lib/runtime.ts";
import { AppForm } from "./app-form.tsx";
import { MissingVariables } from "./missing-variables.tsx";
import { Progress } from "./progress.tsx";
import { readSetupToken } from "./token-cookie.ts";

export const metadata = { title: "Set up" };

export default async function SetupPage({ searchParams }: { searchParams: SearchParams }) {
  const { token } = await readQuery(searchParams, "token");
  const { setup, publicUrl } = runtime();
  const { value: progress, problem } = await attempt(setup.check(await readSetupToken()));
  if (progress) return <Progress {...progress} />;
  if (problem.code !== "forbidden") {
    return (
      <>
        <AutoRefresh everyMs={5000} />
        <h1 className="font-semibold text-2xl">Finish setting up Ibid</h1>
        <ErrorNotice message={problem.message} />
        <p>The App is stored. This page keeps trying.</p>
      </>
    );
  }

  const { missing, operations } = runtime();
  if (missing.length === 0) redirect("/");
  if (operations) {
    return (
      <>
        <h1 className="font-semibold text-2xl">Nobody can sign in yet</h1>
        <MissingVariables />
      </>
    );
  }
  const link = token === undefined ? undefined : await attempt(setup.open(token));
  if (token && link?.value) return <AppForm token={token} publicUrl={publicUrl} {...link.value} />;
  return (
    <>
      <h1 className="font-semibold text-2xl">Ibid needs a GitHub App</h1>
      <ErrorNotice message={link?.problem?.message} />
      <p>
        If you run this server, open the one-time link that it printed when it started. That creates the App for you.
        Nobody can set it up without the link.
      </p>
      <h2 className="font-semibold text-xl">If you already have an App</h2>
      <MissingVariables />
    </>
  );
}
