import { type MemoryView, shortId } from "../../domain/memory.ts";
import { type Briefing, composeBriefing } from "../../domain/notes/briefing.ts";
import { type Contradiction, composeContradictions, composeRecallText } from "../../domain/recall-text.ts";
import type { Markers } from "./session-state.ts";

/** What one event has for the agent. */
export interface Delivery {
  facts?: MemoryView[];
  preferences?: MemoryView[];
  /** How many more there are, which the agent is told of at a start. */
  omitted?: number;
  notes?: Briefing;
  contradictions?: Contradiction[];
  remark?: string;
}

const GIVEN = "given-";

export const idsGiven = (context: Markers) => context.list(GIVEN);

/** Where memories and notes do not both fit, each gets half and what the other leaves. */
function compose(delivery: Delivery, maxChars: number) {
  const { facts = [], preferences = [], omitted = 0, notes, contradictions = [], remark = "" } = delivery;
  const available = facts.length + preferences.length + omitted;
  const within = (room: number) =>
    composeRecallText({ repository: null, commit: null, available, maxChars: room }, { facts, preferences });
  const ending = [composeContradictions(contradictions), remark].filter(Boolean).join("\n");
  const room = maxChars - ending.length;
  const briefing = notes ? composeBriefing(notes, Math.max(room - within(room).text.length, room / 2)) : "";
  const memories = within(room - briefing.length);
  return {
    given: [...memories.facts, ...memories.preferences],
    text: [memories.text, briefing, ending].filter(Boolean).join("\n"),
  };
}

/**
 * The hook's output, without what this context has been given. It is synchronous, so that the deadline cannot pass
 * between marking a memory as given and printing it.
 */
export function outputOnce(
  delivery: Delivery,
  context: Markers,
  wrap: (text: string) => string,
  limit: number,
): { output: string; givenIds: string[] } {
  const markerOf = ({ id }: MemoryView) => GIVEN + shortId(id);
  const only = (keep: (memory: MemoryView) => boolean): Delivery => ({
    ...delivery,
    facts: delivery.facts?.filter(keep),
    preferences: delivery.preferences?.filter(keep),
    notes,
  });
  const notes = delivery.notes && context.add("notes") ? delivery.notes : undefined;
  const unseen = only((memory) => !context.has(markerOf(memory)));
  // JSON escaping makes the output longer by an amount that is known only afterwards, so retry with less room.
  for (let room = limit; ; ) {
    const { given, text } = compose(unseen, room);
    const output = wrap(text);
    if (output.length >= limit && room > 1) {
      room = Math.floor((Math.min(room, text.length) * limit) / output.length) - 10;
      continue;
    }
    // A hook of a parallel tool call may have given some of them meanwhile.
    const own = given.filter((memory) => context.add(markerOf(memory)));
    const givenIds = own.map(({ id }) => id);
    if (own.length === given.length) return { output, givenIds };
    const rest = only((memory) => own.includes(memory));
    return { output: wrap(compose(rest, room).text), givenIds };
  }
}
