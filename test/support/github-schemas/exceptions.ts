// Where GitHub's schemas are wrong or incomplete, or the sandbox differs on purpose. Each entry gives its reason.

/** Requests that are validated as another route. */
export const ROUTE_ALIASES = [
  // Undocumented, but GitHub redirects a renamed repository there, and uses it in Link headers.
  { from: /^(\w+) \/repositories\/\d+/, to: "$1 /repos/owner/name" },
  // The path is optional, which OpenAPI cannot express.
  { from: /^(GET \/repos\/[^/]+\/[^/]+\/contents)$/, to: "$1/" },
];

const allowNull = (schema) => Object.assign(schema, { nullable: true });

/** Changes to the schemas at these paths under `components/schemas`. */
export const REST_CORRECTIONS = [
  // An account is a user or an enterprise, as the webhooks' schema says, and never both.
  {
    schemas: ["installation/properties/account"],
    correct: (schema) => Object.assign(schema, { anyOf: schema.allOf, allOf: undefined }),
  },
  // Null once the fork is deleted.
  {
    schemas: ["pull-request/properties/head/properties/repo", "pull-request-simple/properties/head/properties/repo"],
    correct: allowNull,
  },
  // Null on a comment that is outdated, or is about a whole file.
  {
    schemas: ["pull-request-review-comment", "review-comment"].flatMap((name) => [
      `${name}/properties/line`,
      `${name}/properties/original_line`,
    ]),
    correct: allowNull,
  },
];

export const WEBHOOK_CORRECTIONS = [
  // Null once the fork is deleted, as the schemas of other pull request events say.
  { schemas: ["pull-request/properties/head/properties/repo"], correct: allowNull },
  // Null on a comment about a whole file, as the schema of the `created` action says.
  { schemas: ["webhooks_review_comment/properties/original_line"], correct: allowNull },
  // The list lacks events that an App can subscribe to, such as `installation_target` and `merge_group`.
  {
    schemas: ["webhook-check-suite-rerequested/properties/check_suite/properties/app/properties/events/items"],
    correct: (schema) => delete schema.enum,
  },
];

/** Violations that do not fail a test. */
export const TOLERATED = [
  // The sandbox's own route. On GitHub, an owner installs an App in the browser.
  /^POST \/app\/installations: 201 response is not one/,
];
