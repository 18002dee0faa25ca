import { launch } from "../../base/launcher.ts";
import { gitProgram } from "./run-git.ts";

const SERVER_CONFIG = {
  "http.receivepack": "true",
  "receive.autogc": "false",
  "receive.hideRefs": "refs/pull",
  "uploadpack.allowAnySHA1InWant": "true",
  "uploadpack.allowFilter": "true",
};
const END_OF_HEADERS = "\r\n\r\n";

export interface GitRequest {
  /** `info/refs`, or the service itself. */
  endpoint: string;
  service: string;
  headers: Headers;
  body?: Uint8Array;
}

/** Answers one request of git's smart HTTP protocol through git's own CGI program, streaming the answer. */
export async function runHttpBackend(gitDir: string, request: GitRequest): Promise<Response> {
  const { endpoint, service, headers, body } = request;
  const program = gitProgram(null, ["http-backend"], {
    input: body,
    config: SERVER_CONFIG,
    env: {
      GIT_PROJECT_ROOT: gitDir,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: headers.get("git-protocol") ?? "",
      PATH_INFO: `/${endpoint}`,
      QUERY_STRING: `service=${service}`,
      REQUEST_METHOD: body ? "POST" : "GET",
      CONTENT_LENGTH: String(body?.length ?? 0),
      CONTENT_TYPE: headers.get("content-type") ?? "",
      HTTP_CONTENT_ENCODING: headers.get("content-encoding") ?? "",
    },
  });
  const { stdout, ended } = launch(program);
  ended.catch(() => stdout.destroy());

  const chunks: AsyncIterator<Buffer> = stdout[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (!start.includes(END_OF_HEADERS)) {
    const chunk = await chunks.next();
    if (chunk.done) throw new Error("git http-backend ended without an answer.");
    start = Buffer.concat([start, chunk.value]);
  }
  const headLength = start.indexOf(END_OF_HEADERS);
  const head = start.subarray(0, headLength).toString();

  const answer = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(start.subarray(headLength + END_OF_HEADERS.length)),
    async pull(controller) {
      const chunk = await chunks.next();
      if (chunk.done) controller.close();
      else controller.enqueue(chunk.value);
    },
    cancel: () => void stdout.destroy(),
  });
  return new Response(answer, {
    status: Number(/^Status: (\d+)/m.exec(head)?.[1] ?? 200),
    headers: { "content-type": /^Content-Type: (.+)/m.exec(head)?.[1] ?? "text/plain", "cache-control": "no-cache" },
  });
}
