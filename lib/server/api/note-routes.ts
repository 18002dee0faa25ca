import { Hono } from "hono";
import type { Operations } from "../../operations/index.ts";
import { type Api, body, param, query } from "./call.ts";

export function noteRoutes(operations: Operations): Hono<Api> {
  const api = new Hono<Api>();
  const notes = "/user/notes";
  api.post(notes, async (call) => call.json(await operations.runNoteCommand(call.var.actor, await body(call))));
  api.get(notes, async (call) => call.json(await operations.listNotes(call.var.actor, query(call))));
  api.delete(notes, async (call) => call.json(await operations.deleteAllNotes(call.var.actor)));
  api.delete(`${notes}/:id`, async (call) => {
    await operations.deleteNote(call.var.actor, param(call, "id"));
    return call.body(null, 204);
  });
  api.post(`${notes}/import`, async (call) => call.json(await operations.importNote(call.var.actor, await body(call))));
  api.get(`${notes}/export`, async (call) => {
    const download = await operations.exportNotes(call.var.actor);
    return call.body(download.body, 200, download.headers);
  });
  return api;
}
