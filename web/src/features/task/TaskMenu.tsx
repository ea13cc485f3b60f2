import { Ban, CircleCheck, Ellipsis, Link, ListPlus, Share2, Undo2 } from "lucide-react";
import { useState } from "react";
import type { TaskRecord } from "@/api";
import { useOffer } from "@/features/navigation/offers";
import { startNewTask, startSharing, taskName } from "@/features/tasks";
import { ConfirmDialog, copyText, IconButton, Menu, MenuItem, MenuSeparator, toastRefusal } from "@/ui";
import { move } from "./acting";
import { t } from "./strings";

export function TaskMenu({ record: { task, deliveries } }: { record: TaskRecord }) {
  const [closing, setClosing] = useState<"done" | "cancelled">();
  const { id, state } = task;
  const unstarted = state === "draft" || state === "open";
  const needsAccepting = deliveries.length > 0 && (task.project || !unstarted);
  const open = state !== "closed";
  const copyLink = () => copyText(`${location.origin}/tasks/${id}`);
  const addSubtask = () => startNewTask({ parent: id });
  const toDraft = () => move("worklist_reopen", { task: id, draft: true }).catch(toastRefusal);
  useOffer({ names: t.inBoth("copyLink"), icon: Link, run: copyLink });
  useOffer({ names: t.inBoth("share"), icon: Share2, run: () => startSharing(task) });
  useOffer({ names: t.inBoth("addSubtask"), icon: ListPlus, run: addSubtask });
  useOffer(state === "open" && { names: t.inBoth("toDraft"), icon: Undo2, run: toDraft });
  useOffer(
    open &&
      !needsAccepting && { names: t.inBoth("close_done"), icon: CircleCheck, run: () => setClosing("done") },
  );
  useOffer(open && { names: t.inBoth("close_cancelled"), icon: Ban, run: () => setClosing("cancelled") });
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={t("more")} />}>
        <MenuItem icon={Link} onSelect={copyLink}>
          {t("copyLink")}
        </MenuItem>
        <MenuItem icon={Share2} onSelect={() => startSharing(task)}>
          {t("share")}
        </MenuItem>
        <MenuItem icon={ListPlus} onSelect={addSubtask}>
          {t("addSubtask")}
        </MenuItem>
        {open && (
          <>
            <MenuSeparator />
            {state === "open" && (
              <MenuItem icon={Undo2} onSelect={toDraft}>
                {t("toDraft")}
              </MenuItem>
            )}
            {!needsAccepting && (
              <MenuItem icon={CircleCheck} onSelect={() => setClosing("done")}>
                {t("close_done")}
              </MenuItem>
            )}
            <MenuItem icon={Ban} danger onSelect={() => setClosing("cancelled")}>
              {t("close_cancelled")}
            </MenuItem>
          </>
        )}
      </Menu>
      {closing && (
        <ConfirmDialog
          danger={closing === "cancelled"}
          title={t(`closeTitle_${closing}`, { name: taskName(task) })}
          description={t("closeHint")}
          action={t(`close_${closing}`)}
          cancel={t("keepOpen")}
          onConfirm={() => move("worklist_close", { task: id, outcome: closing })}
          onClose={() => setClosing(undefined)}
        />
      )}
    </>
  );
}
