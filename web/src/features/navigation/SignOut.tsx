import { signOut } from "@/features/roster";
import { ConfirmDialog } from "@/ui";
import { t } from "./commandStrings";
import { show } from "./overlays";

export const SignOut = () => (
  <ConfirmDialog
    title={t("signOut")}
    description={t("signOutDeletes")}
    action={t("signOutAnyway")}
    danger
    onConfirm={signOut}
    onClose={() => show(null)}
  />
);
