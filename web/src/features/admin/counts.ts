import type { FailureCounts, QueueDepths } from "@/api";
import { formatNumber } from "@/i18n/format";
import { t } from "./strings";

const entriesOf = <T extends object>(counts: T) => Object.entries(counts) as [keyof T, number][];

export const depthsInWords = (depths: QueueDepths) =>
  entriesOf(depths).map(([queue, count]): [string, string] => [t(`queue_${queue}`), formatNumber(count)]);

/** A sentence for each kind of failure that there is. */
export const failuresInWords = (failures: FailureCounts) =>
  entriesOf(failures)
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => t(`failed_${kind}`, { count }));
