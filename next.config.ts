import type { NextConfig } from "next";

const config: NextConfig = {
  poweredByHeader: false,
  // `npm test` checks types, for the pages and the server together.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  // Replicas built apart from the same sources are one build to a browser.
  generateBuildId: () => process.env.IBID_BUILD_ID?.slice(0, 20) ?? null,
  // Otherwise a lockfile in any folder above would become the root, and the names of the folders between would be built in.
  turbopack: { root: process.cwd() },
  // Next would reach it through a link, which `npm pack` drops.
  transpilePackages: ["shiki"],
  // Nothing reads source maps, and an installed package may be read-only.
  experimental: { turbopackSourceMaps: false, isrFlushToDisk: false },
  headers: async () => [
    {
      source: "/:path*",
      headers: [
        { key: "X-Content-Type-Options", value: "nosniff" },
        { key: "X-Frame-Options", value: "DENY" },
        { key: "Referrer-Policy", value: "same-origin" },
      ],
    },
  ],
};

export default config;
