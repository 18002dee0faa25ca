import { ConsolePage, type ConsoleRoute, consoleMetadata } from "@/app/_shared-settings/console-page.tsx";
import { installations } from "../_operator/installations.tsx";
import { jobs } from "../_operator/jobs.tsx";
import { model } from "../_operator/model.tsx";

const sections = [
  { slug: "", label: "Model", render: model },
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
