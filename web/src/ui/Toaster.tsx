import { CircleAlert, CircleCheck, X } from "lucide-react";
import { create } from "zustand";
import { explain } from "@/i18n/refusals";
import { Button, IconButton } from "./Button";
import { t } from "./strings";

interface Toast {
  text: string;
  refused: boolean;
  action?: { label: string; run: () => void };
}

const useToasts = create<Toast[]>(() => []);
const dismiss = (toast: Toast) => useToasts.setState((all) => all.filter((each) => each !== toast), true);

function show(toast: Toast, shownMs: number) {
  useToasts.setState((all) => [...all.filter((each) => each.text !== toast.text).slice(-2), toast], true);
  setTimeout(() => dismiss(toast), shownMs);
}

export const toast = (text: string, action?: Toast["action"]) =>
  show({ text, refused: false, action }, action ? 8000 : 3000);
export const toastProblem = (text: string) => show({ text, refused: true }, 10_000);
export const toastRefusal = (error: unknown) => toastProblem(explain(error));

export function Toaster() {
  return (
    <div
      aria-live="polite"
      className="pointer-events-none fixed inset-x-3 top-3 z-70 mt-[env(safe-area-inset-top)] flex flex-col items-center gap-2"
    >
      {useToasts().map((each) => (
        <div
          key={each.text}
          role={each.refused ? "alert" : undefined}
          className="floating pointer-events-auto flex max-w-md items-center gap-2 py-1.5 pr-1.5 pl-3 text-sm"
        >
          {each.refused ? <CircleAlert className="text-danger" /> : <CircleCheck className="text-ok" />}
          <span className="wrap-anywhere">{each.text}</span>
          {each.action && (
            <Button
              size="sm"
              onClick={() => {
                dismiss(each);
                each.action?.run();
              }}
            >
              {each.action.label}
            </Button>
          )}
          <IconButton icon={X} size="sm" label={t("close")} onClick={() => dismiss(each)} />
        </div>
      ))}
    </div>
  );
}
