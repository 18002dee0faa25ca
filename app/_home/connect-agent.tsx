import { CheckCircleFillIcon, ChevronRightIcon } from "@primer/octicons-react";
import type { Overview } from "@/lib/operations/admin/get-overview.ts";
import { CopyableCommand } from "../_components/copyable-command.tsx";
import { formatTime } from "../_lib/format.ts";
import { runtime } from "../_lib/runtime.ts";

/** Open until one of the viewer's tokens has been used. */
export function ConnectAgent({ token }: { token: Overview["lastUsedToken"] }) {
  const { publicUrl } = runtime();
  return (
    <details className="box group" open={!token}>
      <summary className="flex cursor-pointer items-center gap-2 rounded-md px-4 py-3">
        <div className="wrap-anywhere mr-auto">
          <h2 className="font-semibold">Connect your agent</h2>
          <p className="text-muted text-xs">
            {token?.lastUsedAt ? (
              <>
                <CheckCircleFillIcon size={12} className="mr-1 text-success" />
                Connected. Your token <strong>{token.name}</strong> was last used around {formatTime(token.lastUsedAt)}.
              </>
            ) : (
              "Not connected yet: none of your tokens has been used."
            )}
          </p>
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
          Set up your agents in a repository, or add <code className="whitespace-nowrap text-xs">--user</code> for all
          of yours. Then <code className="text-xs">ibid doctor</code> tests the connection.
          <CopyableCommand command="ibid init" />
        </li>
      </ol>
    </details>
  );
}
