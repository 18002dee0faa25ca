import { CheckCircleFillIcon, ChevronRightIcon } from "@primer/octicons-react";
import type { Overview } from "@/lib/operations/admin/get-overview.ts";
import { CopyableCommand } from "../_components/copyable-command.tsx";
import { formatTime } from "../_lib/format.ts";
import { runtime } from "../_lib/runtime.ts";

/** Open until one of the viewer's tokens has been used. */
export function ConnectAgent({ token }: { token: Overview["lastUsedToken"] }) {
  const { publicUrl } = runtime();
  const status = token?.lastUsedAt
    ? `Connected. Your token “${token.name}” was last used around ${formatTime(token.lastUsedAt)}.`
    : "Not connected yet. None of your tokens has been used.";
  return (
    <details className="box group" open={!token}>
      <summary className="flex cursor-pointer items-center gap-2 rounded-md px-4 py-3">
        <div className="wrap-anywhere mr-auto">
          <h2 className="flex items-center gap-2 font-semibold">
            Connect your agent {token && <CheckCircleFillIcon className="text-success" />}
          </h2>
          <p className="text-muted text-xs">{status}</p>
        </div>
        <ChevronRightIcon className="shrink-0 text-muted group-open:rotate-90" />
      </summary>
      <ol className="list-decimal space-y-3 border-t py-3 pr-4 pl-8">
        <li>
          Install the client. It needs Node.js 20.19 or later, and git.
          <CopyableCommand command={`npm install -g ${publicUrl}/client.tgz`} />
        </li>
        <li>
          Sign in.
          <CopyableCommand command={`ibid login --url ${publicUrl}`} />
        </li>
        <li>
          Set up the agents of one repository, or add <code className="text-xs">--user</code> for every repository.
          <CopyableCommand command="ibid init" />
        </li>
      </ol>
    </details>
  );
}
