import { spawn } from "node:child_process";

function opener(): string | undefined {
  const { BROWSER, SSH_CONNECTION, DISPLAY, WAYLAND_DISPLAY } = process.env;
  // Remote editors set BROWSER to a program that opens the link on the user's own machine.
  if (BROWSER) return BROWSER;
  if (SSH_CONNECTION) return undefined;
  if (process.platform === "darwin") return "open";
  return DISPLAY || WAYLAND_DISPLAY ? "xdg-open" : undefined;
}

/** Failing is harmless, since the link is printed as well. */
export function openInBrowser(link: string): void {
  const command = opener();
  if (!command) return;
  spawn(command, [link], { stdio: "ignore", detached: true })
    .on("error", () => undefined)
    .unref();
}
