import { RefreshCw } from "lucide-react";
import { useEffect, useState } from "react";
import { call, onEvent, type PhoneCode, type PhoneSignedIn, refresh, useAction } from "@/api";
import { Button, Dialog, Notice, RefusalNotice, toast } from "@/ui";
import { QrCode } from "./QrCode";
import { t } from "./strings";

// Counted here, since this computer's clock may differ from the server's.
const LIFE_MS = 2 * 60_000;

interface CodeProps {
  code: PhoneCode;
  address: URL;
  renewing: boolean;
  onRenew: () => void;
  onClose: () => void;
}

export function CodeDialog(props: CodeProps) {
  const { code, onClose } = props;
  const [arrival, setArrival] = useState<PhoneSignedIn>();
  useEffect(() => onEvent("phone.signed_in", (each) => each.code === code.id && setArrival(each)), [code.id]);
  useEffect(() => {
    // If this fails, the code still ends by itself.
    const cancel = () => void call("phone_cancel", { id: code.id }, { keepalive: true }).catch(console.warn);
    addEventListener("pagehide", cancel);
    return () => {
      removeEventListener("pagehide", cancel);
      cancel();
    };
  }, [code.id]);
  return (
    <Dialog title={t("signIn")} description={!arrival && t("scan")} onClose={onClose}>
      {arrival ? <Arrived arrival={arrival} onClose={onClose} /> : <Waiting key={code.id} {...props} />}
    </Dialog>
  );
}

function useSecondsLeft() {
  const [end] = useState(() => Date.now() + LIFE_MS);
  const [left, setLeft] = useState(LIFE_MS / 1000);
  useEffect(() => {
    const timer = setInterval(() => setLeft(Math.max(0, Math.round((end - Date.now()) / 1000))), 1000);
    return () => clearInterval(timer);
  }, [end]);
  return left;
}

function Waiting({ code, address, renewing, onRenew }: CodeProps) {
  const left = useSecondsLeft();
  const { pathname, hash } = new URL(code.url);
  if (!left) {
    return (
      <div className="flex size-64 shrink-0 flex-col items-center justify-center gap-3 self-center rounded-xl border border-dashed">
        <p role="status" className="text-sm text-soft">
          {t("expired")}
        </p>
        <Button variant="primary" icon={RefreshCw} busy={renewing} onClick={onRenew}>
          {t("renew")}
        </Button>
      </div>
    );
  }
  return (
    <>
      <QrCode text={address.origin + pathname + hash} label={t("code")} />
      <div className="text-center text-sm">
        <p className="wrap-anywhere font-medium">{address.host}</p>
        <p role="timer" className="text-faint tabular-nums">
          {t("left", { time: `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` })}
        </p>
      </div>
      <Notice>{t("keepPrivate")}</Notice>
    </>
  );
}

function Arrived({
  arrival: { token, name, address },
  onClose,
}: {
  arrival: PhoneSignedIn;
  onClose: () => void;
}) {
  const signingOut = useAction("token_revoke", {
    onSuccess: () => {
      refresh("token_list");
      toast(t("signedOut", { name }));
      onClose();
    },
  });
  return (
    <>
      <Notice tone="ok">{t("arrived", { name, address })}</Notice>
      <p className="text-sm text-soft">{t("notYours")}</p>
      <RefusalNotice error={signingOut.error} />
      <div className="flex flex-wrap justify-end gap-2">
        <Button busy={signingOut.isPending} onClick={() => signingOut.mutate({ id: token })}>
          {t("signOut")}
        </Button>
        <Button autoFocus variant="primary" onClick={onClose}>
          {t("done")}
        </Button>
      </div>
    </>
  );
}
