import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ComponentProps, type ReactNode, useState } from "react";
import { isComposing } from "@/lib/keys";
import { Button, IconButton } from "./Button";
import { RefusalNotice } from "./Notice";
import { t } from "./strings";

/** A bare layer over the page. It holds focus while mounted, and gives it back afterwards. */
export function Modal({ onClose, ...props }: ComponentProps<typeof Radix.Content> & { onClose: () => void }) {
  const [opener] = useState(() => document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
          }}
          {...props}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}

export const ModalTitle = Radix.Title;

interface DialogProps {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered, so its state starts afresh each time. */
export function Dialog({ title, description, wide, onClose, children }: DialogProps) {
  return (
    <Modal
      onClose={onClose}
      {...(!description && { "aria-describedby": undefined })}
      className={clsx(
        "floating fixed inset-x-3 top-[max(6dvh,env(safe-area-inset-top))] mx-auto flex max-h-[calc(var(--visible-height,100dvh)-12dvh)] flex-col rounded-xl sm:top-[10dvh] sm:max-h-[82dvh]",
        wide ? "max-w-2xl" : "max-w-md",
      )}
    >
      <div className="px-5 pt-4 pr-12 pb-3">
        <Radix.Title className="wrap-anywhere font-semibold text-lg tracking-tight">{title}</Radix.Title>
        {description && (
          <Radix.Description className="mt-1 text-sm text-soft">{description}</Radix.Description>
        )}
      </div>
      <div className="flex min-h-0 flex-col gap-4 overflow-y-auto px-5 pt-1 pb-5">{children}</div>
      <IconButton
        icon={X}
        label={t("close")}
        onClick={onClose}
        className="absolute top-3.5 right-3.5 touch:top-1.5 touch:right-1.5"
      />
    </Modal>
  );
}

/** A dialog's last row: Cancel, then the given buttons. */
export function DialogActions({ children }: { children: ReactNode }) {
  return (
    <div className="flex flex-wrap justify-end gap-2 pt-1">
      <Radix.Close asChild>
        <Button>{t("cancel")}</Button>
      </Radix.Close>
      {children}
    </div>
  );
}

interface ConfirmProps extends Omit<DialogProps, "children"> {
  /** The words on the button. */
  action: string;
  danger?: boolean;
  /** The dialog closes when this succeeds, and shows the refusal when it does not. */
  onConfirm: () => Promise<unknown>;
  children?: ReactNode;
}

export function ConfirmDialog({ action, danger, onConfirm, children, ...dialog }: ConfirmProps) {
  const [state, setState] = useState<{ busy?: boolean; error?: unknown }>({});
  function confirm() {
    setState({ busy: true });
    onConfirm().then(dialog.onClose, (error) => setState({ error }));
  }
  return (
    <Dialog {...dialog}>
      {children}
      <RefusalNotice error={state.error} />
      <DialogActions>
        <Button variant={danger ? "danger" : "primary"} busy={state.busy} onClick={confirm}>
          {action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
