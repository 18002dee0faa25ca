import { expect, test } from "vitest";
import { readImportFile } from "../../../lib/formats/read-file.ts";
import { decode } from "../../../lib/text/decode.ts";

function encode(text, encoding) {
  const characters = decode(Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), encoding);
  return Buffer.from([...text].map((character) => characters.indexOf(character)));
}

const table = (...facts) =>
  `Learning,Repository,File\r\n${facts.map((fact) => `"${fact}",shop,src/a.ts\r\n`).join("")}`;
const factsOf = ({ entries }) => entries.map(({ request }) => request.fact);

const western = [
  "Les prix sont en centimes après remise",
  "Préférez les tabulations",
  "Größe immer prüfen",
  "Añade pruebas al módulo",
  "Use “tabs” – don’t use spaces",
  "Prices are in € or £, as in £5",
  "La città è obbligatoria",
  "Ask Håkan about the crème brûlée page",
  "A naïve retry doubles the charge",
];

test.each([...western.map((fact) => [[fact]]), [western]])("Windows-1252 is detected: %j", async (facts) => {
  const file = await readImportFile(encode(table(...facts), "windows-1252"));
  expect([file.encoding, factsOf(file)]).toEqual(["windows-1252", facts]);
});

test.each([
  "Używaj tabulacji",
  "Błędy są logowane",
  "Zawsze pisz testy dla każdej funkcji",
  "Ask Michał first",
  "Ceny jsou v haléřích",
  "Testy běží v CI",
  "Časy jsou v UTC",
])("Windows-1250 is detected, even after many English rows: %j", async (fact) => {
  const facts = [...Array.from({ length: 50 }, (_, index) => `Run test ${index} before you merge`), fact];
  const file = await readImportFile(encode(table(...facts), "windows-1250"));
  expect([file.encoding, factsOf(file)]).toEqual(["windows-1250", facts]);
});

test.each([
  ["Ask Paweł about the build of the server before merging", "windows-1250"],
  ["The Łódź office owns the checkout", "windows-1250"],
  ["Ask Dvořák before merging", "windows-1250"],
  ["Пишите тесты", "windows-1251"],
])("%j is refused until its encoding is named", async (fact, encoding) => {
  const bytes = encode(table("Use tabs", fact), encoding);
  await expect(readImportFile(bytes)).rejects.toThrow(/^Line 3 is not UTF-8.*--encoding/);
  expect(factsOf(await readImportFile(bytes, encoding))).toEqual(["Use tabs", fact]);
});

test("bytes that are no text in the encoding are refused by their line", async () => {
  const damaged = Buffer.concat([Buffer.from("- Café\n"), Buffer.from("- Caf\xE9\n", "latin1")]);
  await expect(readImportFile(damaged)).rejects.toThrow("Line 2 is not valid utf-8");
  await expect(readImportFile(Buffer.from("PK\x03\x04\0\xF8a", "latin1"))).rejects.toThrow("workbook");
  await expect(readImportFile(damaged, "klingon")).rejects.toThrow("The encoding is unknown");
});

test("a file that is large enough for the worker thread gives the same records and errors", async () => {
  const facts = Array.from({ length: 3000 }, (_, index) => `Ошибка ${index}`);
  const bytes = encode(table(...facts), "windows-1251");
  await expect(readImportFile(bytes)).rejects.toMatchObject({ name: "IbidError", code: "invalid_request" });
  expect(factsOf(await readImportFile(bytes, "cp1251"))).toEqual(facts);
});
