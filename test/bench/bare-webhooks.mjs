// The baseline: it checks the signature and inserts one row, over as many connections as Ibid has.
import { createHmac, timingSafeEqual } from "node:crypto";
import { createServer } from "node:http";
import pg from "pg";

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 16 });
await pool.query("CREATE TABLE bare_delivery (id text PRIMARY KEY, event text NOT NULL, body bytea NOT NULL)");

async function receive(headers, body) {
  const expected = Buffer.from(`sha256=${createHmac("sha256", process.env.WEBHOOK_SECRET).update(body).digest("hex")}`);
  const given = Buffer.from(`${headers["x-hub-signature-256"]}`);
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return 401;
  const values = [headers["x-github-delivery"], headers["x-github-event"], body];
  await pool.query("INSERT INTO bare_delivery VALUES ($1, $2, $3)", values);
  return 202;
}

const server = createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", async () => response.writeHead(await receive(request.headers, Buffer.concat(chunks))).end());
});
server.listen(0, "127.0.0.1", () => process.send(`http://127.0.0.1:${server.address().port}`));
process.on("disconnect", () => process.exit());
