"use client";

import { usePathname } from "next/navigation";
import { useEffect, useState } from "react";
import { Link } from "@/app/_components/link.tsx";

export interface SettingsLink {
  href: string;
  label: string;
}

/** The link to the current anchor, else the first link to this page, else the link to its nearest parent page. */
function currentLink(links: SettingsLink[], pathname: string, hash: string): SettingsLink | undefined {
  const pathOf = ({ href }: SettingsLink) => href.replace(/[?#].*/, "").toLowerCase();
  const here = `${pathname.toLowerCase()}/`;
  const above = links.filter((link) => here.startsWith(`${pathOf(link)}/`));
  const anchored = hash ? above.find(({ href }) => href.endsWith(hash)) : undefined;
  return anchored ?? above.sort((a, b) => pathOf(b).length - pathOf(a).length)[0];
}

export function SettingsNavigation({ links }: { links: SettingsLink[] }) {
  const [hash, setHash] = useState("");
  useEffect(() => {
    const follow = () => setHash(window.location.hash);
    follow();
    window.addEventListener("hashchange", follow);
    return () => window.removeEventListener("hashchange", follow);
  }, []);
  const current = currentLink(links, usePathname(), hash);
  return (
    <nav aria-label="Sections" className="md:sticky md:top-4">
      <ul className="flex flex-wrap gap-1 md:flex-col">
        {links.map((link) => (
          <li key={link.href}>
            <Link
              href={link.href}
              aria-current={link === current ? "page" : undefined}
              // Next's own navigation fires no hashchange.
              onNavigate={() => setHash(link.href.replace(/^[^#]*/, ""))}
              className="block rounded-md border-transparent border-l-4 px-2 py-1.5 hover:bg-subtle aria-[current]:border-(--borderColor-accent-emphasis) aria-[current]:bg-(--bgColor-neutral-muted) aria-[current]:font-semibold"
            >
              {link.label}
            </Link>
          </li>
        ))}
      </ul>
    </nav>
  );
}
