import { useEffect } from "react";

/** GitHub returns to the public address, where a cookie that was set under another name for this server is missing. */
export function usePublicAddress(publicUrl: string): void {
  useEffect(() => {
    const { origin, pathname, search } = window.location;
    if (origin !== new URL(publicUrl).origin) window.location.replace(publicUrl + pathname + search);
  }, [publicUrl]);
}
