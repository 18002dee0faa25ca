"use client";

import { useState } from "react";
import { Link } from "@/app/_components/link.tsx";
import { EmptyState, ErrorNotice, Notice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { approveLoginAction } from "../_lib/actions.ts";

interface ApprovalProps {
  challenge: string;
  name: string;
  code: string;
  login: string;
}

export function Approval({ challenge, name, code, login }: ApprovalProps) {
  const [isApproved, setApproved] = useState(false);
  const { run, pending, error } = useAction();
  const approve = () =>
    run(
      () => approveLoginAction({ challenge, name, wait: true }),
      () => setApproved(true),
    );
  if (isApproved) {
    return (
      <EmptyState level={1} title="Approved">
        <Notice tone="success" role="status">
          Go back to your terminal, where <code>ibid login</code> finishes in a moment.
        </Notice>
        <p className="text-muted">
          You can revoke its token at any time in{" "}
          <Link href="/settings#tokens" className="link">
            your settings
          </Link>
          .
        </p>
      </EmptyState>
    );
  }
  return (
    <EmptyState level={1} title="Sign in a machine">
      <p className="wrap-anywhere">
        A machine that calls itself <strong>{name}</strong> asks for a token to use Ibid as <strong>{login}</strong>, in
        every repository that you can reach. It can recall, store, edit, delete, import and export memories, but not
        approve them, change settings or manage tokens.
      </p>
      <p className="text-muted">Check that your terminal shows this code:</p>
      <p className="box bg-subtle px-6 py-3 font-mono font-semibold text-3xl tracking-widest">{code}</p>
      <Notice tone="attention">
        Approve only if you have just run <code>ibid login</code> yourself. If someone sent you this link or this code,
        approving gives them your access.
      </Notice>
      <ErrorNotice message={error} />
      <div className="flex gap-2">
        <Link href="/" className="button">
          Cancel
        </Link>
        <button type="button" className="button button-primary" disabled={pending} onClick={approve}>
          {pending ? "Waiting for your terminal…" : "Approve"}
        </button>
      </div>
    </EmptyState>
  );
}
