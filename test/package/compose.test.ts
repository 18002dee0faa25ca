import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../lib/base/package-path.ts";

const read = (path) => readFileSync(packagePath(path), "utf8");

test("the compose file passes on every setting but those that the container fixes, and has no default secret", () => {
  const { environment } = parse(read("compose.yaml")).services.ibid;
  const settings = read("lib/base/config.ts").match(/(?<=^ {2})[A-Z_]+(?=:)/gm);
  const left = settings.filter((name) => !(name in environment));
  expect(left.sort()).toEqual(["HOST", "IBID_DATA_DIR", "PORT", "PRIVATE_KEY_PATH"]);
  for (const name of ["HTTPS_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS"]) expect(environment).toHaveProperty(name);
  for (const name of ["PGPASSWORD", "IBID_SECRET"]) expect(environment[name]).toMatch(/^\$\{\w+:\?/);
});
