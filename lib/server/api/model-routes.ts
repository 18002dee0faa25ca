import { z } from "zod";
import { revision } from "../../domain/admin-requests.ts";
import {
  modelChoiceRequest,
  modelListRequest,
  modelProviders,
  modelRemovalRequest,
} from "../../domain/model-requests.ts";
import { route } from "./route.ts";

const choice = z.object({
  provider: z.enum(modelProviders),
  baseUrl: z.string(),
  model: z.string(),
  hasKey: z.boolean(),
  chosenAt: z.date(),
});

const lastCall = z.object({ at: z.date(), problem: z.string().nullable() });

const modelStatus = z.object({
  choice: choice.nullable(),
  revision,
  lastCall: lastCall.nullable().describe("Of the process that answers. `problem` is null if it worked."),
  restsUntil: z.date().nullable(),
});

export const modelRoutes = [
  route("GET /admin/model", "getModel", "See the chosen model, and how the last call went", {
    response: modelStatus.meta({ id: "ModelStatus" }),
    handle: (operations, { actor }) => operations.getModel(actor),
  }),
  route("PUT /admin/model", "chooseModel", "Choose a model; one that the provider does not list is tested", {
    body: modelChoiceRequest.meta({ id: "ModelChoiceRequest" }),
    response: modelStatus.meta({ id: "ModelStatus" }),
    handle: (operations, { actor, body }) => operations.chooseModel(actor, body),
  }),
  route("DELETE /admin/model", "removeModel", "Turn the model off, and erase its key", {
    query: modelRemovalRequest,
    handle: (operations, { actor, query }) => operations.removeModel(actor, query),
  }),
  route("POST /admin/model/list", "listModels", "List a provider's models", {
    body: modelListRequest.meta({ id: "ModelListRequest" }),
    response: z.object({ models: z.array(z.string()) }).meta({ id: "Models" }),
    handle: (operations, { actor, body }) => operations.listModels(actor, body),
  }),
];
