import { shortCommit } from "@/app/_lib/format.ts";

interface CheckedAtProps {
  commit: string | null;
  unreadable: boolean;
  repositoryUrl: string;
}

export function CheckedAt({ commit, unreadable, repositoryUrl }: CheckedAtProps) {
  if (!commit)
    return <>{unreadable ? "The code could not be fetched from GitHub just now." : "This branch has no commit yet."}</>;
  return (
    <>
      Checked at{" "}
      <a className="link font-mono" href={`${repositoryUrl}/commit/${commit}`}>
        {shortCommit(commit)}
      </a>
      .
    </>
  );
}
