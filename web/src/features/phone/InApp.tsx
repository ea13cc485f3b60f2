import { useEffect } from "react";
import { askPhone, onPhone, phoneSystem } from "@/lib/phone";
import { useTheme } from "@/lib/theme";
import { toastProblem } from "@/ui";
import { t } from "./strings";

const STYLES = { system: "DEFAULT", light: "LIGHT", dark: "DARK" } as const;

/** Closes what lies over the page, or else goes back, or else leaves the app running behind. */
function goBack({ canGoBack }: { canGoBack: boolean }) {
  if (document.querySelector(":is([role=dialog], [role=menu])[data-state=open]")) {
    const pressed = new KeyboardEvent("keydown", { key: "Escape", bubbles: true, cancelable: true });
    (document.activeElement ?? document.body).dispatchEvent(pressed);
  } else if (canGoBack) history.back();
  else askPhone("App.minimizeApp");
}

/** What every page does inside the phone app. It draws nothing. */
export default function InApp() {
  const style = STYLES[useTheme()];
  useEffect(() => (phoneSystem() === "android" ? onPhone("App.backButton", goBack) : undefined), []);
  useEffect(() => void askPhone("SystemBars.setStyle", { style }), [style]);
  useEffect(() => {
    // The app sends this for a file that was made in the page, which a web view cannot save.
    const tell = () => toastProblem(t("notSaved"));
    addEventListener("notsaved", tell);
    return () => removeEventListener("notsaved", tell);
  }, []);
  return null;
}
