import type { Comment, Script } from "./script.ts";
import { CARTS, CHECKOUT, FOUNDATION, REFUNDS } from "./shop-files.ts";

const CART_COMMENTS: Comment[] = [
  // Its line is edited, and a re-check finds that it holds.
  {
    by: "repo-admin",
    text: "Money is always a whole number of Cents, never a float",
    on: { path: "src/money.ts", at: "export type Cents" },
  },
  // Ends up edited: the function gains a parameter.
  {
    by: "two-orgs",
    text: "Show prices to customers with formatCents",
    on: { path: "src/money.ts", at: "export function formatCents" },
  },
  // Ends up stale on main, and stays verified on the release branch.
  {
    by: "writer",
    text: "A cart holds at most 50 items",
    on: { path: "src/cart.ts", at: "export const MAX_CART_ITEMS" },
  },
  {
    by: "repo-admin",
    text: "Throw a ShopError for any failure that a customer should see",
    on: { path: "src/errors.ts", at: "export class ShopError" },
  },
];

const CHECKOUT_COMMENTS: Comment[] = [
  // These two stay verified when their file is renamed.
  {
    by: "writer",
    text: "Every charge passes the order id as its idempotencyKey, so that a retry cannot bill twice",
    on: { path: "src/payments.ts", at: "idempotencyKey: orderId" },
  },
  {
    by: "two-orgs",
    text: "A payment gets 3 attempts",
    on: { path: "src/payments.ts", at: "export const PAYMENT_ATTEMPTS" },
  },
  {
    by: "repo-admin",
    text: "Wrap writes to several tables in withTransaction from src/db.ts:5-18",
    on: { path: "src/orders.ts", at: "return withTransaction" },
  },
  {
    by: "writer",
    text: "To cancel an order, set cancelled_at and keep its row",
    on: { path: "migrations/001_orders.sql", at: "cancelled_at" },
  },
  // Unanchored: it cites only this comment.
  { by: "repo-admin", text: "Ask the finance team to review any change to how customers are charged" },
  // These two become suggestions.
  {
    by: "repo-admin",
    text: "nit: we always pass values to `client.query` as parameters, never inside the SQL string.",
    on: { path: "src/orders.ts", at: "client.query" },
    withoutCommand: true,
  },
  {
    by: "writer",
    text: "Looks good! By convention, migrations are never edited after they are released.",
    on: { path: "migrations/001_orders.sql", at: "CREATE TABLE orders" },
    withoutCommand: true,
  },
  // Refused: only people with write access teach.
  { by: "reader", text: "Stock may go below zero", on: { path: "migrations/001_orders.sql", at: "units integer" } },
];

// Pending: its pull request stays open.
const REFUND_COMMENT: Comment = {
  by: "repo-admin",
  text: "The refund window is 14 days from delivery",
  on: { path: "src/refunds.ts", at: "export const REFUND_WINDOW_DAYS" },
};

export const SHOP: Script = {
  owner: "acme",
  name: "shop",
  createdBy: "org-owner",
  chapters: [
    { by: "repo-admin", title: "Start the order service", write: FOUNDATION },
    {
      by: "writer",
      title: "Add carts and prices",
      write: CARTS,
      pull: { branch: "carts", comments: CART_COMMENTS, merge: "merge" },
    },
    {
      by: "two-orgs",
      title: "Add checkout",
      write: CHECKOUT,
      pull: { branch: "checkout", comments: CHECKOUT_COMMENTS, merge: "squash" },
      release: "release/1.0",
    },
    { by: "writer", title: "Rename payments to billing", rename: { "src/payments.ts": "src/billing.ts" } },
    {
      by: "two-orgs",
      title: "Format prices in the customer's locale",
      replace: [
        {
          path: "src/money.ts",
          old: '(amount: Cents): string {\n  return new Intl.NumberFormat("en-US",',
          new: "(amount: Cents, locale: string): string {\n  return new Intl.NumberFormat(locale,",
        },
      ],
    },
    {
      by: "writer",
      title: "Keep plain numbers from passing as cents",
      replace: [{ path: "src/money.ts", old: "Cents = number;", new: 'Cents = number & { unit?: "cents" };' }],
    },
    {
      by: "repo-admin",
      title: "Allow larger carts",
      replace: [{ path: "src/cart.ts", old: "MAX_CART_ITEMS = 50", new: "MAX_CART_ITEMS = 200" }],
      pull: { branch: "larger-carts", comments: [], merge: "rebase" },
    },
    { by: "writer", title: "Add refunds", write: REFUNDS, pull: { branch: "refunds", comments: [REFUND_COMMENT] } },
    // Stays open, and its check reports a stale, an edited and a partly changed fact.
    {
      by: "two-orgs",
      title: "Try payments more often",
      replace: [
        { path: "src/billing.ts", old: "PAYMENT_ATTEMPTS = 3", new: "PAYMENT_ATTEMPTS = 5" },
        { path: "src/orders.ts", old: "return withTransaction(", new: "return withTransaction<void>(" },
      ],
      pull: { branch: "more-attempts", comments: [] },
    },
    {
      by: "writer",
      title: "Say who looks after the shop",
      write: { "docs/team.md": "# Team\n\nThe checkout team looks after the shop.\n" },
      pull: {
        branch: "team",
        comments: [{ by: "reader", text: "for me Show diffs rather than whole files" }],
        merge: "squash",
      },
    },
  ],
};
