import { type ReactNode, useId } from "react";
import { type SettingsLink, SettingsNavigation } from "./settings-navigation.tsx";

interface SettingsShellProps {
  title: ReactNode;
  links: SettingsLink[];
  children: ReactNode;
}

/** GitHub's settings layout. The title is the page's one h1. */
export function SettingsShell({ title, links, children }: SettingsShellProps) {
  return (
    <>
      <h1 className="wrap-anywhere font-semibold text-xl">{title}</h1>
      <div className="grid items-start gap-6 md:grid-cols-[13rem_minmax(0,1fr)]">
        <SettingsNavigation links={links} />
        <div className="flex min-w-0 flex-col gap-8">{children}</div>
      </div>
    </>
  );
}

interface SectionProps {
  id?: string;
  title: ReactNode;
  description?: ReactNode;
  children: ReactNode;
}

export function Section({ id, title, description, children }: SectionProps) {
  const titleId = useId();
  return (
    <section id={id} aria-labelledby={titleId} className="flex scroll-mt-4 flex-col gap-3">
      <h2 id={titleId} className="wrap-anywhere border-b pb-2 text-2xl">
        {title}
      </h2>
      {description && <div className="text-muted">{description}</div>}
      {children}
    </section>
  );
}
