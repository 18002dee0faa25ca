import { randomBytes } from "node:crypto";

/** `pagesOnly`: refused to every token, as `forbidden`. */
export const loginRows = [
  {
    operation: "approveLogin",
    on: ["user"],
    needs: "self",
    args: () => [{ challenge: randomBytes(32).toString("hex"), name: "laptop" }],
    route: undefined,
    writes: true,
    pagesOnly: true,
  },
];
