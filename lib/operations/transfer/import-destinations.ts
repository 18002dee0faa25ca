import { IbidError, isRefusal } from "../../base/errors.ts";
import type { Actor } from "../../domain/access.ts";
import { limits, tooLarge } from "../../domain/limits.ts";
import type { EntityName } from "../../domain/memory.ts";
import type { ImportRecord, NamedPerson, NamedRepository } from "../../formats/record.ts";
import type { Context } from "../context.ts";
import { type Destination, openFacts, openPreferences } from "./import-destination.ts";

/** Permissions and policy are checked again this often, since an import can take minutes. */
const REOPEN_AFTER_MS = 1000;
/** Each name may cost a request to GitHub. */
const MAX_REPOSITORIES = 1000;

export type Destinations = ReturnType<typeof destinationsOf>;

/**
 * Every record goes `into` a repository, if one is given. Otherwise a record's own destination wins, with no fallback, and
 * `repository` and `me` apply only to records without one.
 */
export function destinationsOf(
  context: Context,
  actor: Actor,
  chosen: { into?: string; repository?: string; me: boolean },
  records: ImportRecord[],
) {
  const opened = new Map<string | null, { at: number; destination: Promise<Destination> }>();
  const hasSeveralPeople = new Set(records.flatMap(({ person }) => person ?? [])).size > 1;
  const unscoped = (person?: string): NamedPerson | undefined =>
    chosen.me ? { type: "user", login: hasSeveralPeople ? person : undefined } : undefined;
  const scopes = records.map(({ scope, person }) => scope ?? unscoped(person));
  refuseTooManyPreferences(actor, scopes);

  function open(repository: string | null, owner?: EntityName): Promise<Destination> {
    const key = owner ? `${owner.type} ${owner.login}` : repository;
    const known = opened.get(key);
    if (known && performance.now() - known.at < REOPEN_AFTER_MS) return known.destination;
    if (!known && opened.size > MAX_REPOSITORIES) throw tooLarge("The file", "1,000 repositories", "Split it.");
    const destination = repository ? openFacts(context, actor, repository) : openPreferences(context, actor, owner);
    const entry = { at: performance.now(), destination };
    opened.set(key, entry);
    destination.catch((error) => {
      if (isRefusal(error)) entry.at = Number.POSITIVE_INFINITY;
    });
    return destination;
  }

  /** The destination of records that name none. */
  async function openDefault(): Promise<Destination> {
    const name = chosen.into ?? chosen.repository;
    if (name || chosen.me) return open(name?.toLowerCase() ?? null);
    throw new IbidError(
      "invalid_request",
      "The file does not say which repository its memories belong to. Name one, or import them as your preferences.",
    );
  }

  return {
    openDefault,
    /** The repository that a record names, if it goes into another. */
    movedFrom({ scope }: ImportRecord, { repository }: Destination): string | undefined {
      if (!chosen.into || scope?.type !== "repository") return undefined;
      const name = scope.owner ? `${scope.owner}/${scope.name}` : scope.name;
      if (scope.host && !isServed(context, scope.host)) return `${scope.host}/${name}`;
      return `/${repository}`.toLowerCase().endsWith(`/${name.toLowerCase()}`) ? undefined : name;
    },
    async open({ scope, person, carried }: ImportRecord) {
      if (chosen.into) return scope?.type === "user" ? refusePreference() : openDefault();
      if (scope?.type === "repository") return open(repositoryOf(context, scope, chosen.repository?.toLowerCase()));
      if (scope) refuseAnother(actor, scope);
      // mem0's user id need not be a login, so it is compared only if the file has several people.
      else if (chosen.me && hasSeveralPeople) refuseAnother(actor, { type: "user", login: person });
      return scope ? open(null, carried?.billingEntity ?? undefined) : openDefault();
    },
  };
}

function repositoryOf(context: Context, named: NamedRepository, chosen: string | undefined): string {
  const name = named.name.toLowerCase();
  const slug = named.owner ? `${named.owner.toLowerCase()}/${name}` : chosen?.endsWith(`/${name}`) ? chosen : undefined;
  if (!slug) {
    throw new IbidError(
      "invalid_request",
      "This record names a repository without its owner. Import the file again into that repository, as owner/name.",
    );
  }
  const host = named.host ?? (slug === chosen ? undefined : named.linkedHost);
  if (host && !isServed(context, host)) {
    const served = new URL(context.githubUrl).hostname;
    throw new IbidError(
      "invalid_request",
      `This record is of a repository on another host than ${served}. If it has moved, import the file into it.`,
    );
  }
  return slug;
}

/** Other tools write github.com for any host, and teams migrate from there, so it is accepted too. */
function isServed(context: Context, host: string): boolean {
  const bare = host.toLowerCase().replace(/^(?:https?:\/\/)?(?:www\.)?|(?::\d+)?\/?$/g, "");
  return [new URL(context.githubUrl).hostname, "github.com"].includes(bare);
}

/** As a fact, everyone who can read the repository would see it. */
function refusePreference(): never {
  throw new IbidError(
    "invalid_request",
    "This is a personal preference, so it does not go into a repository. Import the file without naming one.",
  );
}

/** Refuses the file only at twice the limit, since records may be duplicates. Below that, each store checks the limit. */
function refuseTooManyPreferences(actor: Actor, scopes: ImportRecord["scope"][]): void {
  const own = scopes.filter((scope) => scope?.type === "user" && isOwn(actor, scope));
  if (own.length > 2 * limits.preferencesPerPerson) {
    throw tooLarge("The file", "2,000 preferences a person", "Import fewer.");
  }
}

/** Matches by id (survives a rename) or by login (survives a move to another GitHub). */
function isOwn(actor: Actor, { id, login }: NamedPerson): boolean {
  if (id === undefined && login === undefined) return true;
  return `${id}` === `${actor.userId}` || login?.toLowerCase() === actor.login.toLowerCase();
}

function refuseAnother(actor: Actor, person: NamedPerson): void {
  if (isOwn(actor, person)) return;
  throw new IbidError("forbidden", "This is another person's preference. Only they can import it.");
}
