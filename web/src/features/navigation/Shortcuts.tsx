import { shortcut } from "@/lib/keys";
import { Dialog, Kbd } from "@/ui";
import { show } from "./overlays";
import { t } from "./shortcutStrings";

const KEYS = [
  ["jump", shortcut("K")],
  ["needsMe", shortcut("I")],
  ["keyRoom", "Alt ↑ ↓"],
  ["keyUnread", "Alt Shift ↑ ↓"],
  ["keyNewLine", "Shift Enter"],
  ["keyEditLast", "↑"],
  ["keyWalk", "↑ ↓"],
  ["keyAct", "R · T · E · W · Enter"],
  ["keyMakeTask", "Shift C"],
  ["keyRemember", "M"],
  ["keyInboxMove", "J K"],
  ["keyInboxAllow", "A · Shift A · D"],
  ["keyInboxAct", "C · S · R · E"],
  ["keyBoardMove", "↑ ↓ ← →"],
  ["keyBoardCarry", "Shift ↑ ↓ ← →"],
  ["keyBoardAct", "Enter · A · L · D · S"],
  ["keyBoardPriority", "0 – 9"],
  ["keyBoardNew", "C · / · V"],
  ["keyMemory", "J K · C · E · /"],
  ["keyClose", "Esc"],
  ["shortcuts", shortcut("/")],
] as const;

export function Shortcuts() {
  return (
    <Dialog title={t("shortcuts")} onClose={() => show(null)}>
      <dl tabIndex={0} className="divide-y text-sm outline-none">
        {KEYS.map(([name, keys]) => (
          <div key={name} className="flex items-center justify-between gap-4 py-2">
            <dt>{t(name)}</dt>
            <dd>
              <Kbd>{keys}</Kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
