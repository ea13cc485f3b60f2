import { QrCode } from "lucide-react";
import { useState } from "react";
import { onEvent, type PhoneCode, refresh, useAction } from "@/api";
import { endSession, useMe, useSession } from "@/features/roster";
import { isPhone, TokenRow, useTokens } from "@/features/tokens";
import { askPhone, inPhoneApp } from "@/lib/phone";
import { Button, ConfirmDialog, Notice, RefusalNotice, Section, toastRefusal } from "@/ui";
import { Prose } from "@/ui/Prose";
import { NoRows, Rows } from "@/ui/Rows";
import { Snippet } from "@/ui/Snippet";
import { addressForPhones } from "./address";
import { CodeDialog } from "./CodeDialog";
import { t } from "./strings";

onEvent("phone.signed_in", () => refresh("token_list"));

export function PhoneSettings() {
  return (
    <>
      {inPhoneApp && <ThisApp />}
      <SigningIn />
      <Phones />
    </>
  );
}

function SigningIn() {
  const { url } = useSession();
  const address = addressForPhones(url, location.origin);
  const [code, setCode] = useState<PhoneCode>();
  const making = useAction("phone_code", { gcTime: 0, onSuccess: setCode, onError: toastRefusal });
  return (
    <Section title={t("signIn")} hint={t("signInHint")}>
      {address?.protocol !== "https:" && (
        <Notice tone="warn">
          <Prose>{t(address ? "plainHttp" : "loopback", { address: address?.origin ?? url })}</Prose>
        </Notice>
      )}
      {address && (
        <Button
          variant="primary"
          icon={QrCode}
          busy={making.isPending}
          onClick={() => making.mutate({})}
          className="self-start"
        >
          {t("show")}
        </Button>
      )}
      {address?.protocol !== "https:" && <WayToHttps port={new URL(url).port || "7420"} />}
      {address && code && (
        <CodeDialog
          code={code}
          address={address}
          renewing={making.isPending}
          onRenew={() => making.mutate({})}
          onClose={() => setCode(undefined)}
        />
      )}
    </Section>
  );
}

function WayToHttps({ port }: { port: string }) {
  return (
    <div className="flex flex-col gap-2 rounded-lg border p-3 text-sm text-soft">
      <h3 className="font-medium text-ink">{t("way")}</h3>
      <ol className="flex list-decimal flex-col gap-2 pl-5">
        <li>{t("wayInstall")}</li>
        <li className="space-y-1.5">
          <p>{t("wayServe")}</p>
          <Snippet text={`tailscale serve --bg ${port}`} />
        </li>
        <li className="space-y-1.5">
          <p>{t("wayRestart")}</p>
          <Snippet
            text={
              "export CREWROOM_PUBLIC_URL=https://NAME.TAILNET.ts.net\nexport CREWROOM_TRUSTED_PROXIES=127.0.0.1"
            }
          />
        </li>
      </ol>
      <p className="text-faint">
        <Prose>{t("wayOthers")}</Prose>
      </p>
    </div>
  );
}

function Phones() {
  const { data, error, refetch } = useTokens(useMe().handle, "session");
  const phones = data?.filter(isPhone);
  return (
    <Section title={t("phones")} hint={t("phonesHint")}>
      <RefusalNotice error={error} onRetry={refetch} />
      {phones?.length === 0 && <NoRows>{t("none")}</NoRows>}
      <Rows>
        {phones?.map((token) => (
          <TokenRow key={token.id} token={token} />
        ))}
      </Rows>
    </Section>
  );
}

async function leaveServer() {
  await endSession();
  await askPhone("Server.choose");
}

function ThisApp() {
  const [asking, setAsking] = useState(false);
  return (
    <Section
      title={t("app")}
      hint={t("appHint", { host: location.host })}
      actions={<Button onClick={() => setAsking(true)}>{t("change")}</Button>}
    >
      {asking && (
        <ConfirmDialog
          title={t("change")}
          description={t("changeHint", { host: location.host })}
          action={t("leave")}
          onConfirm={leaveServer}
          onClose={() => setAsking(false)}
        />
      )}
    </Section>
  );
}
