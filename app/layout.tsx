import { BookmarkFilledIcon } from "@primer/octicons-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Link } from "@/app/_components/link.tsx";
import { Main } from "./_components/main.tsx";
import { PageViewerHeader } from "./_components/page-viewer-header.tsx";
import { SignOutButton } from "./_components/session-buttons.tsx";
import { currentViewer } from "./_lib/viewer.ts";
import "./globals.css";

export const dynamic = "force-dynamic";

export const metadata: Metadata = { title: { template: "%s · Ibid", default: "Ibid" }, robots: { index: false } };

export default async function Layout({ children }: { children: ReactNode }) {
  // During a database outage the page fails too, and its error should render inside this layout.
  const viewer = await currentViewer().catch(() => null);
  return (
    <html lang="en" data-color-mode="auto" data-light-theme="light" data-dark-theme="dark">
      <body className="bg-canvas font-sans text-fg text-sm leading-normal">
        <PageViewerHeader viewerId={`${viewer?.actor.userId ?? "none"}`} />
        <a href="#content" className="button not-focus:-translate-y-20 fixed top-2 left-2 z-20">
          Skip to content
        </a>
        <header className="flex flex-wrap items-center gap-x-4 gap-y-2 border-b bg-inset px-4 py-3">
          <Link href="/" className="mr-auto flex items-center gap-2 font-semibold text-base">
            <BookmarkFilledIcon size={24} />
            Ibid
          </Link>
          {viewer && (
            <nav aria-label="Account" className="flex items-center gap-4">
              <span className="max-w-24 truncate text-muted sm:max-w-none">{viewer.actor.login}</span>
              <Link href="/settings" className="hover:underline">
                Settings
              </Link>
              <SignOutButton />
            </nav>
          )}
        </header>
        <Main>{children}</Main>
      </body>
    </html>
  );
}
