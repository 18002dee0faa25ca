import type { Query } from "../_lib/links.ts";
import { Link } from "./link.tsx";

export function FilterButtons({ path, filters }: { path: string; filters: Query }) {
  return (
    <div className="flex items-center gap-3">
      <button type="submit" className="button">
        Filter
      </button>
      {Object.values(filters).some(Boolean) && (
        <Link href={path} className="link">
          Clear
        </Link>
      )}
    </div>
  );
}
