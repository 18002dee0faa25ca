"use client";

import { EmptyState } from "./_components/notices.tsx";
import { SavedNotice } from "./_components/saved-notice.tsx";

export default function ErrorPage() {
  return (
    <>
      <SavedNotice />
      <EmptyState level={1} title="Ibid failed to show this page">
        <p className="text-muted">
          It may be unable to reach its database for a moment. The cause is in the server's log.
        </p>
        <button type="button" className="button" onClick={() => window.location.reload()}>
          Try again
        </button>
      </EmptyState>
    </>
  );
}
