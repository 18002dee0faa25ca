import type { ReactNode } from "react";
import { SettingsShell } from "../_shared-settings/settings-shell.tsx";

const links = [
  { href: "/settings#preferences", label: "Preferences" },
  { href: "/settings#notes", label: "Notes" },
  { href: "/settings#memory", label: "Memory settings" },
  { href: "/settings#data", label: "Export and delete" },
  { href: "/settings#tokens", label: "Tokens" },
  { href: "/settings/audit", label: "Audit log" },
];

export default function SettingsLayout({ children }: { children: ReactNode }) {
  return (
    <SettingsShell title="Your settings" links={links}>
      {children}
    </SettingsShell>
  );
}
