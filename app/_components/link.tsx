import NextLink from "next/link";
import type { ComponentProps } from "react";

/** Every page is drawn for its request, so fetching those of all links in view ahead would only load the server. */
export function Link(props: ComponentProps<typeof NextLink>) {
  return <NextLink prefetch={false} {...props} />;
}

export function Breadcrumb({ href, parent, current }: Record<"href" | "parent" | "current", string>) {
  return (
    <nav aria-label="Breadcrumb" className="wrap-anywhere text-muted">
      <Link href={href} className="link">
        {parent}
      </Link>{" "}
      / {current}
    </nav>
  );
}
