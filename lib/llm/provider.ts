import type { ModelProvider } from "../domain/model-requests.ts";

/** The connection settings of a model provider. */
export interface Provider {
  provider: ModelProvider;
  baseUrl: string;
  apiKey: string | null;
}

/** The message is shown to the operator and logged, so it never quotes the request or the response. */
export class ModelError extends Error {
  override readonly name: string = "ModelFault";
}

/** The provider works, but this one answer cannot be used. */
export class RefusedAnswer extends ModelError {
  override readonly name = "RefusedAnswer";
}
