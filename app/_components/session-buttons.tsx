"use client";

import { MarkGithubIcon } from "@primer/octicons-react";
import { signIn, signOut } from "next-auth/react";

export function SignInButton({ callbackUrl }: { callbackUrl: string }) {
  return (
    <button type="button" className="button button-primary" onClick={() => signIn("github", { callbackUrl })}>
      <MarkGithubIcon />
      Sign in with GitHub
    </button>
  );
}

export function SignOutButton() {
  return (
    <button type="button" className="button" onClick={() => signOut({ callbackUrl: "/sign-in" })}>
      Sign out
    </button>
  );
}
