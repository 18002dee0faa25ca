"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";

/**
 * A preference's address is /settings#ID, and the server never sees that part. When the preference is on another tab or
 * page of the list, this asks for it by itself.
 */
export function FollowPreferenceLink() {
  const router = useRouter();
  useEffect(() => {
    function follow() {
      const id = /^#([\da-f-]{36})$/.exec(window.location.hash)?.[1];
      if (id && !document.getElementById(id)) router.replace(`/settings?id=${id}`);
    }
    follow();
    window.addEventListener("hashchange", follow);
    return () => window.removeEventListener("hashchange", follow);
  }, [router]);
  return null;
}
