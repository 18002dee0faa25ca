import { DAY_MS, dayOf } from "../../base/clock.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { CHARTED_DAYS, type UsageClient, type UsageMoment } from "../../domain/usage.ts";
import type { Context } from "../context.ts";

/** Only for a viewer who may list these memories. */
export async function withUsage<View extends MemoryView>(context: Context, views: View[]): Promise<View[]> {
  const rows = await context.db.memoryUsage.findMany({ where: { memoryId: { in: views.map(({ id }) => id) } } });
  const byId = new Map(rows.map((row) => [row.memoryId, row]));
  return views.map((view) => {
    const { deliveries = 0, lastDeliveredAt } = byId.get(view.id) ?? {};
    return { ...view, usage: { deliveries, lastDeliveredAt: lastDeliveredAt?.toISOString() ?? null } };
  });
}

/** Only its person's agents get a preference, so the exact time would tell an owner when they last worked. */
export function withDayOfUse<View extends MemoryView>({ usage, ...view }: View): View {
  const at = usage?.lastDeliveredAt;
  const lastDeliveredAt = at ? new Date(dayOf(new Date(at)) * DAY_MS).toISOString() : null;
  return { ...view, usage: usage && { ...usage, lastDeliveredAt } } as View;
}

export async function oneWithUsage(context: Context, view: MemoryView): Promise<MemoryView> {
  return (await withUsage(context, [view]))[0] as MemoryView;
}

/** Oldest first, and ending today. */
export function chartedDays(context: Context): { firstDay: number; days: { day: number; date: string }[] } {
  const firstDay = dayOf(context.clock.now()) + 1 - CHARTED_DAYS;
  const days = Array.from({ length: CHARTED_DAYS }, (_, index) => firstDay + index);
  return { firstDay, days: days.map((day) => ({ day, date: new Date(day * DAY_MS).toISOString().slice(0, 10) })) };
}

/** One memory's deliveries in the charted days. */
export async function usageHistory(context: Context, memoryId: string) {
  const { firstDay, days } = chartedDays(context);
  const rows = await context.db.usageCount.findMany({ where: { memoryId, day: { gte: firstDay } } });
  const sumBy = <Key>(keyOf: (row: (typeof rows)[number]) => Key) => {
    const sums = new Map<Key, number>();
    for (const row of rows) sums.set(keyOf(row), (sums.get(keyOf(row)) ?? 0) + row.deliveries);
    return sums;
  };
  const byDay = sumBy(({ day }) => day);
  return {
    days: days.map(({ day, date }) => ({ date, count: byDay.get(day) ?? 0 })),
    byMoment: sumBy(({ moment }) => moment as UsageMoment),
    byClient: sumBy(({ client }) => client as UsageClient),
  };
}
