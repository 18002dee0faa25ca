export const FOUNDATION = {
  "README.md": `# shop

The order service behind the Acme store: carts, checkout and payments.

- \`src/\` holds the service, one file for each topic.
- \`migrations/\` holds the database's history.
- Releases are cut from \`main\` as \`release/X.Y\`.
`,
  "AGENTS.md": `# Working on the shop

## Conventions

- Import local modules with their .ts extension.
- Never log a customer's address or card details.
`,
  "package.json": `{
  "name": "shop",
  "private": true,
  "type": "module",
  "scripts": {
    "build": "tsc",
    "test": "vitest run",
    "migrate": "node-pg-migrate up"
  }
}
`,
  "src/db.ts": `import pg from "pg";

export const pool = new pg.Pool();

export async function withTransaction<T>(work: (client: pg.PoolClient) => Promise<T>): Promise<T> {
  const client = await pool.connect();
  try {
    await client.query("BEGIN");
    const result = await work(client);
    await client.query("COMMIT");
    return result;
  } catch (error) {
    await client.query("ROLLBACK");
    throw error;
  } finally {
    client.release();
  }
}
`,
};

export const CARTS = {
  "src/money.ts": `/** An amount of money, always a whole number. */
export type Cents = number;

export function formatCents(amount: Cents): string {
  return new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" }).format(amount / 100);
}
`,
  "src/cart.ts": `import { ShopError } from "./errors.ts";
import type { Cents } from "./money.ts";

export const MAX_CART_ITEMS = 50;

export interface CartItem {
  sku: string;
  price: Cents;
}

export function addItem(cart: CartItem[], item: CartItem): CartItem[] {
  if (cart.length >= MAX_CART_ITEMS) throw new ShopError("cart_full");
  return [...cart, item];
}
`,
  "src/errors.ts": `export type ErrorCode = "cart_full" | "out_of_stock" | "payment_declined";

export class ShopError extends Error {
  constructor(readonly code: ErrorCode) {
    super(code);
  }
}
`,
};

export const CHECKOUT = {
  "src/payments.ts": `import type { Cents } from "./money.ts";

export const PAYMENT_ATTEMPTS = 3;

export interface Gateway {
  charge(request: { amount: Cents; idempotencyKey: string }): Promise<void>;
}

export async function chargeOrder(gateway: Gateway, orderId: string, amount: Cents): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await gateway.charge({ amount, idempotencyKey: orderId });
    } catch (error) {
      if (attempt === PAYMENT_ATTEMPTS) throw error;
    }
  }
}
`,
  "src/orders.ts": `import type { CartItem } from "./cart.ts";
import { withTransaction } from "./db.ts";

export function placeOrder(orderId: string, cart: CartItem[]): Promise<void> {
  return withTransaction(async (client) => {
    await client.query("INSERT INTO orders (id) VALUES ($1)", [orderId]);
    for (const { sku } of cart) await client.query("UPDATE stock SET units = units - 1 WHERE sku = $1", [sku]);
  });
}
`,
  "migrations/001_orders.sql": `CREATE TABLE orders (
  id text PRIMARY KEY,
  cancelled_at timestamptz
);

CREATE TABLE stock (
  sku text PRIMARY KEY,
  units integer NOT NULL CHECK (units >= 0)
);
`,
};

export const REFUNDS = {
  "src/refunds.ts": `export const REFUND_WINDOW_DAYS = 14;

export function canRefund(daysSinceDelivery: number): boolean {
  return daysSinceDelivery <= REFUND_WINDOW_DAYS;
}
`,
};
