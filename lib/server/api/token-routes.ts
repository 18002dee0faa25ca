import { z } from "zod";
import { pageRequest } from "../../domain/requests.ts";
import { pageOf } from "../../domain/responses.ts";
import { tokenRequest } from "../../domain/token-requests.ts";
import { redemptionRequest } from "../../operations/admin/login.ts";
import { tokenView } from "../../operations/admin/tokens.ts";
import { json, route } from "./route.ts";
import { repositoryScope, userScope } from "./scopes.ts";

const newToken = z.object({ id: z.string(), token: z.string().describe("Shown only this once.") });
const login = newToken.extend({ login: z.string() }).meta({ id: "Login" });
const waiting = z.object({ state: z.literal("waiting") }).meta({ id: "LoginWaiting" });

export const loginRoute = route("POST /login", "collectLogin", "Collect the token of a sign-in through the browser", {
  body: redemptionRequest.meta({ id: "LoginRequest" }),
  // The caller is unauthenticated.
  maxBodyBytes: 1024,
  openapi: {
    security: [],
    responses: {
      201: { description: "Approved", content: json(login) },
      202: { description: "Not approved yet: ask again", content: json(waiting) },
    },
  },
  async handle(operations, { call, body }) {
    const signedIn: z.output<typeof login> | null = await operations.redeemLogin(body);
    call.header("cache-control", "no-store");
    return signedIn ? call.json(signedIn, 201) : call.json({ state: "waiting" }, 202);
  },
});

export const tokenRoutes = [userScope, repositoryScope].flatMap(({ title, path, keyOf }) => [
  route(`POST ${path}/tokens`, `create${title}Token`, "Create a token, no wider than the one that asks", {
    body: tokenRequest.meta({ id: "TokenRequest" }),
    response: newToken.meta({ id: "NewToken" }),
    status: 201,
    handle: (operations, input) => operations.createToken(input.actor, keyOf(input), input.body),
  }),
  route(`GET ${path}/tokens`, `list${title}Tokens`, "List tokens", {
    query: pageRequest,
    response: pageOf(tokenView).meta({ id: "Tokens" }),
    handle: (operations, input) => operations.listTokens(input.actor, keyOf(input), input.query),
  }),
  route(`DELETE ${path}/tokens/{id}`, `revoke${title}Token`, "Revoke a token, and those that it created", {
    handle: (operations, input) => operations.revokeToken(input.actor, keyOf(input), input.id),
  }),
]);
