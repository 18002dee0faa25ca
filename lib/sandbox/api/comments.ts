import { type Context, Hono } from "hono";
import { z } from "zod";
import { found, HttpError } from "../http-error.ts";
import { requireAuthorOrWriter, requireRoleOrApp } from "../model/access.ts";
import { placeComment, wantedPlace } from "../model/comment-places.ts";
import {
  addComment,
  addReview,
  type CommentKind,
  draftComment,
  ISSUE_COMMENTS,
  REVIEW_COMMENTS,
} from "../model/comments.ts";
import { publish } from "../model/publish.ts";
import { pullOf } from "../model/pulls.ts";
import { type Comment, type Review, type ReviewComment, timestamp } from "../model/state.ts";
import { reviewJson } from "../shapes/pulls.ts";
import { contextOf, pageOf, type RepositoryEnv, readBody } from "./context.ts";

type RepositoryContext = Context<RepositoryEnv>;

const REVIEW_STATES = { COMMENT: "COMMENTED", APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED" } as const;

const text = z.object({ body: z.string().max(65_536).regex(/\S/, "cannot be blank") });
const placedText = text
  .extend({ ...wantedPlace.shape, subject_type: z.enum(["line", "file"]).optional() })
  .refine(({ line, subject_type }) => !line === (subject_type === "file"), "needs either a line or subject_type file");
const newReview = z.object({
  body: z.string().max(65_536).default(""),
  event: z.enum(["COMMENT", "APPROVE", "REQUEST_CHANGES"]).default("COMMENT"),
  comments: z.array(placedText).default([]),
});

/** Anyone who can read a pull request can comment on it. */
function commenting(c: RepositoryContext) {
  const { world, caller, repository } = c.var;
  const context = contextOf(c, requireRoleOrApp(world.state, caller, repository, "read"));
  return { context, pull: pullOf(repository, c.req.param("number")), gitDir: world.gitDir(repository) };
}

async function created<Kind extends Comment>(c: RepositoryContext, kind: CommentKind<Kind>, comment: Kind) {
  const json = kind.json(c.var.world, c.var.repository, comment);
  await addComment(contextOf(c, comment.author), kind, comment);
  return c.json(json, 201);
}

async function reply(c: RepositoryContext, parentId: number): Promise<Response> {
  const { context, pull } = commenting(c);
  const { body } = await readBody(c, text);
  const comments = context.repository.reviewComments;
  const parent = found(comments.find(({ id, pullNumber }) => id === parentId && pullNumber === pull.number));
  const thread = { inReplyTo: parent.inReplyTo ?? parent.id, reviewId: context.world.nextId() };
  return created(c, REVIEW_COMMENTS, { ...parent, ...draftComment(context, pull, body), ...thread });
}

function listAndEditRoutes<Kind extends Comment>(kind: CommentKind<Kind>) {
  const json = (c: RepositoryContext, comment: Kind) => kind.json(c.var.world, c.var.repository, comment);
  const chosen = (c: RepositoryContext) =>
    found(kind.all(c.var.repository).find(({ id }) => id === Number(c.req.param("id"))));
  const changing = (c: RepositoryContext) => {
    const comment = chosen(c);
    const sender = requireAuthorOrWriter(c.var.world.state, c.var.caller, c.var.repository, comment.author);
    return { comment, context: contextOf(c, sender) };
  };
  const list = (c: RepositoryContext, comments: Kind[]) => {
    const since = Date.parse(c.req.query("since") ?? "") || 0;
    const recent = comments.filter(({ updatedAt }) => Date.parse(updatedAt) >= since);
    if (c.req.query("direction") === "desc") recent.reverse();
    return c.json(pageOf(c, recent).map((comment) => json(c, comment)));
  };

  return new Hono<RepositoryEnv>()
    .get("/comments", (c) => list(c, kind.all(c.var.repository)))
    .get("/:number/comments", (c) => {
      const { number } = pullOf(c.var.repository, c.req.param("number"));
      const comments = kind.all(c.var.repository).filter(({ pullNumber }) => pullNumber === number);
      return list(c, comments);
    })
    .get("/comments/:id", (c) => c.json(json(c, chosen(c))))
    .patch("/comments/:id", async (c) => {
      const { body } = await readBody(c, text);
      const { comment, context } = changing(c);
      const changes = { body: { from: comment.body } };
      Object.assign(comment, { body, updatedAt: timestamp() });
      await publish(context.world, kind.event(context, comment, { action: "edited", changes }));
      return c.json(json(c, comment));
    })
    .delete("/comments/:id", async (c) => {
      const { comment, context } = changing(c);
      const comments = kind.all(context.repository);
      comments.splice(comments.indexOf(comment), 1);
      await publish(context.world, kind.event(context, comment, { action: "deleted" }));
      return c.body(null, 204);
    });
}

export const commentRoutes = new Hono<RepositoryEnv>()
  .route("/issues", listAndEditRoutes(ISSUE_COMMENTS))
  .route("/pulls", listAndEditRoutes(REVIEW_COMMENTS))
  .post("/issues/:number/comments", async (c) => {
    const { context, pull } = commenting(c);
    const { body } = await readBody(c, text);
    return created(c, ISSUE_COMMENTS, draftComment(context, pull, body));
  })
  .post("/pulls/:number/comments", async (c) => {
    const { context, pull, gitDir } = commenting(c);
    const { in_reply_to } = await readBody(c, z.object({ in_reply_to: z.int().optional() }));
    if (in_reply_to) return reply(c, in_reply_to);
    const fields = await readBody(c, placedText);
    const place = await placeComment(gitDir, pull, fields);
    const reviewId = context.world.nextId();
    return created(c, REVIEW_COMMENTS, { ...draftComment(context, pull, fields.body), ...place, reviewId });
  })
  .post("/pulls/:number/comments/:id/replies", (c) => reply(c, Number(c.req.param("id"))))
  .get("/pulls/:number/reviews", (c) => {
    const { world, repository } = c.var;
    const { number } = pullOf(repository, c.req.param("number"));
    const reviews = repository.reviews.filter(({ pullNumber }) => pullNumber === number);
    return c.json(pageOf(c, reviews).map((review) => reviewJson(world, repository, review)));
  })
  .post("/pulls/:number/reviews", async (c) => {
    const { context, pull, gitDir } = commenting(c);
    const { body, event, comments } = await readBody(c, newReview);
    if (event !== "APPROVE" && !body && comments.length === 0) throw new HttpError(422, "A review needs a body");
    const review: Review = {
      ...draftComment(context, pull, body),
      state: REVIEW_STATES[event],
      commitId: pull.head.sha,
    };
    const placed: ReviewComment[] = [];
    for (const fields of comments) {
      const place = await placeComment(gitDir, pull, fields);
      placed.push({ ...draftComment(context, pull, fields.body), ...place, reviewId: review.id });
    }
    await addReview(context, review, placed);
    return c.json(reviewJson(context.world, context.repository, review));
  });
