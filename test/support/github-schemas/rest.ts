import { API_PREFIX, GRAPHQL_PATHS } from "../../../lib/sandbox/faults.ts";
import { openDocument } from "./document.ts";
import { REST_CORRECTIONS, ROUTE_ALIASES } from "./exceptions.ts";

/** Tests send bad requests on purpose, with plain `fetch`. Ibid uses Octokit, and openid-client to sign in. */
const IBID_USER_AGENT = /octokit|probot|openid-client/i;
const BASIC_ERROR = { allOf: [{ $ref: "#/components/schemas/basic-error" }], required: ["message"] };

let api;
let routes;

function listRoutes() {
  const all = Object.entries(api.paths).flatMap(([template, methods]) =>
    Object.entries(methods).map(([method, operation]) => {
      const parameters = (operation.parameters ?? []).map(api.resolve);
      const source = template.replace(/\{([^{}]+)\}/g, (_, name) => {
        const spansSegments = parameters.some((parameter) => parameter.name === name && parameter["x-multi-segment"]);
        return `(?<${name.replaceAll("-", "_")}>${spansSegments ? ".*" : "[^/]+"})`;
      });
      const verb = method.toUpperCase();
      return { ...operation, name: `${verb} ${template}`, parameters, pattern: new RegExp(`^${verb} ${source}$`) };
    }),
  );
  // `/pulls/comments` must win over `/pulls/{pull_number}`, and `/commits/{ref}/check-runs` over `/commits/{ref}`.
  const literalLength = ({ name }) => name.replace(/\{[^{}]+\}/g, "").length;
  return all.sort((one, other) => literalLength(other) - literalLength(one));
}

function checkJson(schema, text, name) {
  try {
    JSON.parse(text);
  } catch {
    return [`${name} is not JSON`];
  }
  return api.check(schema, JSON.parse(text), name);
}

function checkParameters(route, place, values) {
  const known = route.parameters.filter((parameter) => parameter.in === place);
  const keyOf = ({ name }) => (place === "path" ? name.replaceAll("-", "_") : name);
  const unknown = Object.keys(values).filter((key) => !known.some((parameter) => keyOf(parameter) === key));
  const faults = known.flatMap((parameter) => {
    const name = `request ${place}.${parameter.name}`;
    const text = values[keyOf(parameter)];
    if (text === undefined) return parameter.required ? [`${name} is missing`] : [];
    const isLiteral = api.resolve(parameter.schema).type !== "string" && /^(?:-?[1-9]\d*|0|true|false)$/.test(text);
    return api.check(parameter.schema, isLiteral ? JSON.parse(text) : text, name);
  });
  return [...unknown.map((key) => `request ${place}.${key} is unknown`), ...faults];
}

function checkRequestBody(route, body) {
  const { required, content } = api.resolve(route.requestBody) ?? {};
  if (!body) return required ? ["request body is missing"] : [];
  const schema = content?.["application/json"]?.schema;
  if (!schema) return body === "{}" ? [] : ["request body is not expected"];
  const faults = checkJson(schema, body, "request body");
  const { properties } = api.resolve(schema);
  if (faults.length > 0 || !properties) return faults;
  // The schemas allow any other field, and GitHub ignores it, so a misspelt one would go unseen.
  return Object.keys(JSON.parse(body) ?? {})
    .filter((key) => !(key in properties))
    .map((key) => `request body.${key} is unknown`);
}

function checkRequest(route, line, { url, headers, body }) {
  if (!route) return ["request is for a route that GitHub does not have"];
  return [
    ...(headers["x-github-api-version"] ? [] : ["request header X-GitHub-Api-Version is missing"]),
    ...checkParameters(route, "path", route.pattern.exec(line).groups ?? {}),
    ...checkParameters(route, "query", Object.fromEntries(new URL(url).searchParams)),
    ...checkRequestBody(route, body),
  ];
}

function checkResponse(route, request, { status, headers, body }) {
  const name = `${status} response`;
  const documented = api.resolve(route?.responses[status]);
  const schema = documented?.content?.["application/json"]?.schema;
  if (status === 304) return body ? [`${name} has a body`] : [];
  if (status >= 300) {
    // Any route can fail, redirect or be rate limited, though few say so.
    const faults = checkJson(BASIC_ERROR, body, name);
    return schema && faults.length === 0 ? checkJson(schema, body, name) : faults;
  }
  if (!documented) return [`${name} is not one that GitHub gives`];
  if (!schema) return body ? [`${name} has a body`] : [];
  const isOtherMediaType = /\.(?:raw|sha|diff|patch)\b/.test(request.headers.accept ?? "");
  return isOtherMediaType && !headers["content-type"]?.includes("json") ? [] : checkJson(schema, body, name);
}

/** How a REST request and its response differ from GitHub's description of its API. */
export function checkExchange({ request, response }) {
  const { pathname } = new URL(request.url);
  if (GRAPHQL_PATHS.includes(pathname)) return [];
  api ??= openDocument("@octokit/openapi", REST_CORRECTIONS);
  routes ??= listRoutes();
  const sent = `${request.method} ${pathname.slice(API_PREFIX.length)}`;
  const line = ROUTE_ALIASES.reduce((text, { from, to }) => text.replace(from, to), sent);
  const route = routes.find(({ pattern }) => pattern.test(line));
  // The document describes the older version, and the newer one has no `merge_commit_sha`.
  const isOlderVersion = request.headers["x-github-api-version"] === "2022-11-28";
  return [
    ...(IBID_USER_AGENT.test(request.headers["user-agent"] ?? "") ? checkRequest(route, line, request) : []),
    ...checkResponse(route, request, response).filter(
      (fault) => isOlderVersion || !fault.endsWith(".merge_commit_sha is missing"),
    ),
  ].map((fault) => `${route?.name ?? sent}: ${fault}`);
}
