import { BookIcon, HistoryIcon, LightBulbIcon } from "@primer/octicons-react";
import { Link } from "@/app/_components/link.tsx";

const tabs = [
  { name: "Facts", suffix: "", Icon: BookIcon },
  { name: "Suggestions", suffix: "/suggestions", Icon: LightBulbIcon },
  { name: "Activity", suffix: "/activity", Icon: HistoryIcon },
] as const;

export type TabName = (typeof tabs)[number]["name"];

export function RepositoryTabs({ path, current, suggested }: { path: string; current: TabName; suggested: number }) {
  return (
    <nav aria-label="Views" className="flex flex-wrap gap-x-2 border-b">
      {tabs.map(({ name, suffix, Icon }) => (
        <Link
          key={name}
          href={path + suffix}
          aria-current={name === current ? "page" : undefined}
          className="-mb-px flex items-center gap-2 border-transparent border-b-2 px-2 py-2 hover:border-line aria-[current]:border-(--underlineNav-borderColor-active) aria-[current]:font-semibold"
        >
          <Icon className="text-muted max-sm:hidden!" />
          {name}
          {name === "Suggestions" && suggested > 0 && (
            <span className="rounded-full bg-(--bgColor-neutral-muted) px-2 font-medium text-xs leading-5">
              {suggested.toLocaleString("en-US")}
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}
