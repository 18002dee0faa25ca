import { expect, onTestFinished, test } from "vitest";
import { byAction } from "../support/matrix/ways.ts";
import { sessionCookie } from "../support/session.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack({ pages: true });

const signIn = (login) => sessionCookie(stack.context, stack.sandbox.users[login]);
const get = (path, cookie) => fetch(stack.url + path, { headers: { cookie }, redirect: "manual" });

function upload(cookie, headers = {}) {
  const options = { method: "POST", headers: { cookie, origin: stack.url, ...headers }, body: "- Be brief\n" };
  return fetch(`${stack.url}/import/upload?me=true&dryRun=true`, options);
}

async function signOut(cookie, fields = {}) {
  const csrf = await get("/api/auth/csrf", "");
  const cookies = [cookie, ...csrf.headers.getSetCookie().map((line) => line.split(";")[0])];
  return fetch(`${stack.url}/api/auth/signout`, {
    method: "POST",
    headers: { cookie: cookies.join("; ") },
    body: new URLSearchParams({ ...(await csrf.json()), json: "true", ...fields }),
    redirect: "manual",
  });
}

/** The ways in that still take the cookie. */
async function openTo(cookie) {
  const ways = {
    page: (await get("/import", cookie)).status === 200,
    action: (await byAction(stack, { headers: { cookie } }, "createToken", [{ type: "user" }, { name: "A" }])) === null,
    download: (await get("/settings/notes/export", cookie)).status === 200,
    upload: (await upload(cookie)).status === 200,
    session: "user" in (await (await get("/api/auth/session", cookie)).json()),
  };
  return Object.keys(ways).filter((way) => ways[way]);
}

const EVERY_WAY = ["page", "action", "download", "upload", "session"];

test("signing out ends a copy of the cookie, and no other session of that person", async () => {
  const cookie = await signIn("solo");
  const elsewhere = await signIn("solo");
  await signOut(cookie, { csrfToken: "forged" });
  expect(await openTo(cookie)).toEqual(EVERY_WAY);
  await signOut(cookie);
  expect(await openTo(cookie)).toEqual([]);
  expect(await openTo(elsewhere)).toEqual(EVERY_WAY);
});

test("a sign-out that cannot end the session fails, and leaves the cookie for another try", async () => {
  const cookie = await signIn("solo");
  const { db } = stack.context;
  await db.$executeRaw`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''down''; END'`;
  await db.$executeRaw`CREATE TRIGGER refuse BEFORE DELETE ON "Session" EXECUTE FUNCTION refuse()`;
  onTestFinished(() => db.$executeRaw`DROP FUNCTION refuse CASCADE`);
  const answer = await signOut(cookie);
  expect([answer.status, answer.headers.getSetCookie()]).toEqual([500, []]);
});

test("revoking the App's authorization ends every session of that person, and a later one works", async () => {
  const cookies = [await signIn("two-orgs"), await signIn("two-orgs")];
  await stack.sandbox.admin.revokeAuthorization("two-orgs");
  await stack.settled();
  for (const cookie of cookies) expect(await openTo(cookie)).toEqual([]);
  expect((await get("/import", await signIn("two-orgs"))).status).toBe(200);
});

test("an upload from a page that was opened for someone else is refused", async () => {
  const cookie = await signIn("solo");
  const from = (login) => upload(cookie, { "x-ibid-viewer": `${stack.sandbox.users[login].id}` });
  expect(await (await from("writer")).json()).toMatchObject({
    status: 403,
    detail: expect.stringContaining("for someone else"),
  });
  expect((await from("solo")).status).toBe(200);
});

test("a session ends after eight hours", async () => {
  const cookie = await signIn("solo");
  stack.advanceDays(7.9 / 24);
  expect(await openTo(cookie)).toEqual(EVERY_WAY);
  stack.advanceDays(0.1 / 24);
  expect(await openTo(cookie)).toEqual([]);
});
