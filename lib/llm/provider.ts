import type { ModelProvider } from "../domain/model-requests.ts";

/** Where a provider is, and how to get in. */
export interface Provider {
  provider: ModelProvider;
  baseUrl: string;
  apiKey: string | null;
}

/** Its message is for the operator and the log, and so never repeats what was sent or answered. */
export class ModelFault extends Error {
  override readonly name: string = "ModelFault";
}

/** The provider works, but this one answer cannot be used. */
export class RefusedAnswer extends ModelFault {
  override readonly name = "RefusedAnswer";
}
