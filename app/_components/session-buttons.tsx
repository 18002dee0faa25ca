"use client";

import { MarkGithubIcon } from "@primer/octicons-react";
import { signIn, signOut } from "next-auth/react";
import { useState } from "react";
import { eraseDrafts } from "./draft-store.ts";
import { usePublicAddress } from "./use-public-address.ts";

export function SignInButton({ callbackUrl, publicUrl }: { callbackUrl: string; publicUrl: string }) {
  usePublicAddress(publicUrl);
  // The server never saw the anchor of the address that was asked for, but its redirect kept it.
  const start = () => signIn("github", { callbackUrl: callbackUrl + window.location.hash });
  return (
    <button type="button" className="button button-primary" onClick={start}>
      <MarkGithubIcon />
      Sign in with GitHub
    </button>
  );
}

export function SignOutButton() {
  const [hasFailed, setFailed] = useState(false);
  const leave = () => signOut({ callbackUrl: "/sign-in" }).then(eraseDrafts, () => setFailed(true));
  return (
    <>
      {hasFailed && (
        <span role="alert" className="text-danger">
          You are still signed in. Try again.
        </span>
      )}
      <button type="button" className="button" onClick={leave}>
        Sign out
      </button>
    </>
  );
}
