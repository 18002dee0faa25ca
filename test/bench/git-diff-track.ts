import { readFileSync } from "node:fs";
import { gitDiffTrack } from "./cases.ts";

// The baseline as a whole program: a git directory as its argument, and the cases as JSON on standard input.
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map((item) => gitDiffTrack(process.argv[2], item))));
