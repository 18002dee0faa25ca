import { expect, test } from "vitest";
import { opposes } from "../../../lib/similarity/rules.ts";

test.each([
  ["We always use spaces for indentation, never tabs.", "Always use tabs for indentation."],
  ["We prefer interfaces over type aliases.", "We prefer type aliases over interfaces."],
  ["Use named exports, not default exports.", "Always use default exports."],
  [
    "We always use the shared httpClient instead of fetch.",
    "Never use the shared httpClient; always call fetch directly.",
  ],
  ["Never log request bodies.", "Always log request bodies, because support needs them."],
  ["Never use tabs.", "Indent with tabs."],
  ["Always use pnpm.", "Always use yarn."],
])("%s opposes %s", (a, b) => {
  expect([opposes(a, b), opposes(b, a)]).toEqual([true, true]);
});

test.each([
  ["We prefer interfaces over type aliases.", "Use interfaces, not type aliases."],
  ["We always use spaces for indentation, never tabs.", "Always use spaces for indentation."],
  ["Use httpClient instead of fetch.", "Never use fetch."],
  ["Never log tokens.", "Always log errors."],
  ["Never log tokens.", "Always hash tokens."],
  ["Never use tabs.", "Always close tabs."],
  ["Never use real timers.", "Always use fake timers."],
  ["Never use mocks in production.", "Always use mocks in tests."],
  ["Use tabs in Go, not spaces.", "Use spaces in Python."],
  ["Never use `any` except in tests.", "Use `any` in tests."],
  ["The core must never import plugins.", "Plugins must import the core."],
  ["We always use named exports.", "Migrations are never edited."],
  ["", ""],
])("%s does not oppose %s", (a, b) => {
  expect([opposes(a, b), opposes(b, a)]).toEqual([false, false]);
});
