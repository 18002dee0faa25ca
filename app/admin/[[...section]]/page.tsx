import { ConsolePage, type ConsoleRoute, consoleMetadata, type Visit } from "@/app/_shared-settings/console-page.tsx";
import { GitHubApp } from "../_operator/github-app.tsx";
import { installations } from "../_operator/installations.tsx";
import { jobs } from "../_operator/jobs.tsx";
import { model } from "../_operator/model.tsx";

/** The App is on the first page, where an operator looks after an upgrade. */
async function overview(visit: Visit) {
  return (
    <>
      <GitHubApp actor={visit.actor} />
      {await model(visit)}
    </>
  );
}

const sections = [
  { slug: "", label: "App and model", render: overview },
  { slug: "installations", label: "Installations", render: installations },
  { slug: "jobs", label: "Failing jobs", render: jobs },
];

export function generateMetadata(route: ConsoleRoute) {
  return consoleMetadata(sections, route, "This server");
}

export default function AdminPage(route: ConsoleRoute) {
  const open = async () => ({ title: "This server", subject: {} });
  return <ConsolePage route={route} base="/admin" sections={sections} open={open} />;
}
