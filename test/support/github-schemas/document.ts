import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv";
import addFormats from "ajv-formats";

const at = (root, path) => path.split("/").reduce((node, key) => node[key], root);

/** Reads one of GitHub's OpenAPI documents. They are large, so a schema is compiled only when it is first used. */
export function openDocument(packageName, corrections) {
  const file = createRequire(import.meta.url).resolve(`${packageName}/generated/api.github.com.json`);
  const document = JSON.parse(readFileSync(file, "utf8"));
  for (const { schemas, correct } of corrections)
    for (const path of schemas) correct(at(document.components.schemas, path));

  const fast = { meta: false, validateSchema: false, inlineRefs: false, code: { optimize: false } };
  const ajv = addFormats(new Ajv({ strict: false, allErrors: true, ...fast }));
  const added = new Set();
  const validators = new WeakMap();
  const resolve = (node) => (node?.$ref ? at(document, node.$ref.slice(2)) : node);

  /** Rewrites OpenAPI 3.0's `nullable`, and gives Ajv the components that the schema refers to. */
  function toJsonSchema(node) {
    if (Array.isArray(node)) return node.map(toJsonSchema);
    if (!node || typeof node !== "object") return node;
    const { nullable, example: _, examples: __, discriminator: ___, ...rest } = node;
    if (nullable === true) return { if: { type: "null" }, else: toJsonSchema(rest) };
    if (typeof node.$ref !== "string")
      return Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, toJsonSchema(value)]));
    const name = node.$ref.split("/").at(-1);
    if (!added.has(name)) {
      added.add(name);
      ajv.addSchema(toJsonSchema(resolve(node)), name);
    }
    return { $ref: name };
  }

  /** What is wrong with a value, a line for each field. `name` stands for the value itself. */
  function check(schema, value, name) {
    if (!validators.has(schema)) validators.set(schema, ajv.compile(toJsonSchema(schema)));
    const validate = validators.get(schema);
    if (validate(value)) return [];
    return validate.errors
      .filter(({ keyword }) => keyword !== "if")
      .map(({ instancePath, params, message }) => {
        const field = name + instancePath.replace(/\/\d+\b/g, "[]").replaceAll("/", ".");
        if (params.missingProperty) return `${field}.${params.missingProperty} is missing`;
        return `${field} ${message}${params.allowedValues ? `: ${params.allowedValues.join(", ")}` : ""}`;
      });
  }

  return { ...document, resolve, check };
}
