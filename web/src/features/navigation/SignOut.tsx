import { ConfirmDialog } from "@/ui";
import { t } from "./commandStrings";

/** Asked first by every way of signing out, while the device holds text that the server does not have. */
export const SignOut = (props: { onConfirm: () => Promise<unknown>; onClose: () => void }) => (
  <ConfirmDialog
    title={t("signOut")}
    description={t("signOutDeletes")}
    action={t("signOutAnyway")}
    danger
    {...props}
  />
);
