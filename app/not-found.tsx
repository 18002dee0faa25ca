import { Link } from "@/app/_components/link.tsx";
import { EmptyState } from "./_components/notices.tsx";

export default function NotFound() {
  return (
    <EmptyState level={1} title="Not found">
      <p className="text-muted">
        There is nothing here that you can see. It may have been deleted or have expired, or you may lack access.
      </p>
      <Link href="/" className="button">
        Your repositories
      </Link>
    </EmptyState>
  );
}
