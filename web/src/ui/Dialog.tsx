import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ComponentProps, type ReactNode, useRef, useState } from "react";
import { useReturnFocus } from "@/lib/focus";
import { isComposing } from "@/lib/keys";
import { Button, IconButton } from "./Button";
import { RefusalNotice } from "./Notice";
import { t } from "./strings";

/** A bare layer over the page. It holds focus while mounted, and gives it back afterwards. */
export function Modal({ onClose, ...props }: ComponentProps<typeof Radix.Content> & { onClose: () => void }) {
  const returnFocus = useReturnFocus();
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            returnFocus();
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
  const typedIn = useRef(false);
  return (
    <Modal
      onClose={onClose}
      onInput={() => {
        typedIn.current = true;
      }}
      // A slip of the hand beside it would lose what was typed.
      onPointerDownOutside={(event) => typedIn.current && event.preventDefault()}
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
      <div className="flex min-h-0 scroll-pb-20 flex-col gap-4 overflow-y-auto px-5 pt-1 pb-5">
        {children}
      </div>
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
export function DialogActions({ cancel, children }: { cancel?: string; children: ReactNode }) {
  return (
    <div className="flex flex-wrap justify-end gap-2 pt-1">
      <Radix.Close asChild>
        <Button>{cancel ?? t("cancel")}</Button>
      </Radix.Close>
      {children}
    </div>
  );
}

/** The same for a long form: it stays in sight, with the refusal, while the form scrolls. */
export function DialogFooter({ error, children }: { error: unknown; children: ReactNode }) {
  return (
    <div className="sticky -bottom-5 -mx-5 -mb-5 flex flex-col gap-2 rounded-b-xl border-t bg-raised px-5 pt-2 pb-3">
      <RefusalNotice error={error} />
      <DialogActions>{children}</DialogActions>
    </div>
  );
}

interface ConfirmProps extends Omit<DialogProps, "children"> {
  /** The words on the button. */
  action: string;
  /** In place of "Cancel", where the action is itself to cancel something. */
  cancel?: string;
  danger?: boolean;
  /** Until what is to be confirmed is on show. */
  disabled?: boolean;
  /** The dialog closes when this succeeds, and shows the refusal when it does not. */
  onConfirm: () => Promise<unknown>;
  children?: ReactNode;
}

export function ConfirmDialog({
  action,
  cancel,
  danger,
  disabled,
  onConfirm,
  children,
  ...dialog
}: ConfirmProps) {
  const [state, setState] = useState<{ busy?: boolean; error?: unknown }>({});
  function confirm() {
    setState({ busy: true });
    onConfirm().then(dialog.onClose, (error) => setState({ error }));
  }
  return (
    <Dialog {...dialog}>
      {children}
      <RefusalNotice error={state.error} />
      <DialogActions cancel={cancel}>
        <Button
          variant={danger ? "danger" : "primary"}
          disabled={disabled}
          busy={state.busy}
          onClick={confirm}
        >
          {action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
