import { Archive, ArchiveRestore, Ellipsis, MailOpen, Trash2 } from "lucide-react";
import { useState } from "react";
import { call, type MailThread } from "@/api";
import { ConfirmDialog, IconButton, Menu, MenuItem, toastRefusal } from "@/ui";
import { t } from "./strings";

/** Acts on the list's first page. */
export function ThreadsMenu({ threads }: { threads: MailThread[] }) {
  // Those that were listed at the press, and none that came while the question was open.
  const [doomed, setDoomed] = useState<string[]>();
  const ids = threads.map(({ id }) => id);
  const count = ids.length;
  const archived = threads.every((each) => each.archived);
  const mark = (how: { unread?: boolean; archived?: boolean }) =>
    call("mail_mark", { threads: ids, ...how }).catch(toastRefusal);
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={t("tidy")} disabled={count === 0} />}>
        <MenuItem icon={MailOpen} onSelect={() => mark({ unread: false })}>
          {t("readThese", { count })}
        </MenuItem>
        <MenuItem icon={archived ? ArchiveRestore : Archive} onSelect={() => mark({ archived: !archived })}>
          {t(archived ? "restoreThese" : "archiveThese", { count })}
        </MenuItem>
        <MenuItem danger icon={Trash2} onSelect={() => setDoomed(ids)}>
          {t("deleteThese", { count })}
        </MenuItem>
      </Menu>
      {doomed && <ConfirmDelete threads={doomed} onClose={() => setDoomed(undefined)} />}
    </>
  );
}

interface ConfirmDeleteProps {
  threads: string[];
  onDeleted?: () => void;
  onClose: () => void;
}

export function ConfirmDelete({ threads, onDeleted, onClose }: ConfirmDeleteProps) {
  return (
    <ConfirmDialog
      danger
      title={t("deleteTitle", { count: threads.length })}
      description={t("deleteHint")}
      action={t("delete")}
      onConfirm={() => call("mail_delete", { threads }).then(onDeleted)}
      onClose={onClose}
    />
  );
}
