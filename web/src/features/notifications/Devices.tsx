import { useMutation } from "@tanstack/react-query";
import { Monitor, Smartphone } from "lucide-react";
import { type PushDevice, type PushSettings, useAction } from "@/api";
import { formatWhen } from "@/i18n/format";
import { inWords } from "@/i18n/refusals";
import { inDesktop } from "@/lib/desktop";
import { Badge, Button, Notice, Section, Switch, toast, toastRefusal } from "@/ui";
import { Row, Rows } from "@/ui/Rows";
import { keepToTabs, turnOff, useObstacle } from "./browser";
import { remember, thisDevice } from "./state";
import { t } from "./strings";
import { useTurningOn } from "./useTurningOn";

export function Devices({ settings }: { settings: PushSettings }) {
  const [here, obstacle, turningOn] = [thisDevice(settings), useObstacle(), useTurningOn()];
  const turningOff = useMutation({ mutationFn: turnOff, onError: toastRefusal });
  return (
    <Section title={t("devices")}>
      <Switch
        label={t("here")}
        hint={t(turningOn.isPending ? "asking" : "hereHint")}
        checked={!!here}
        disabled={(!here && !!obstacle) || turningOn.isPending || turningOff.isPending}
        onChange={(on) => (on ? turningOn.mutate(settings) : turningOff.mutate())}
      />
      {obstacle && <Notice tone="warn">{t(obstacle)}</Notice>}
      {here?.carrier === "socket" && !inDesktop && <Notice>{t("noService")}</Notice>}
      <Rows>
        {settings.devices.map((device) => (
          <DeviceRow key={device.id} device={device} />
        ))}
      </Rows>
    </Section>
  );
}

function DeviceRow({ device: { id, name, current, carrier, sent_at, problem } }: { device: PushDevice }) {
  const testing = useAction("push_test", { onSuccess: () => toast(t("testSent")), onError: toastRefusal });
  const removing = useAction("push_unsubscribe", { onSuccess: remember, onError: toastRefusal });
  const last = sent_at ? t("lastSent", { when: formatWhen(sent_at) }) : t("noneSent");
  return (
    <Row
      lead={/iOS|Android/.test(name) ? <Smartphone /> : <Monitor />}
      title={name}
      badges={current && <Badge tone="accent">{t("current")}</Badge>}
      detail={
        <>
          {carrier === "socket" ? `${t("tabsOnly")} · ${last}` : last}
          {problem && <p className="text-danger">{t("problem", { problem: inWords(problem) })}</p>}
        </>
      }
    >
      {current && problem && carrier === "web_push" && (
        <Button size="sm" onClick={() => keepToTabs().catch(toastRefusal)}>
          {t("useTabs")}
        </Button>
      )}
      <Button size="sm" busy={testing.isPending} onClick={() => testing.mutate({ device: id })}>
        {t("test")}
      </Button>
      {!current && (
        <Button size="sm" busy={removing.isPending} onClick={() => removing.mutate({ device: id })}>
          {t("remove")}
        </Button>
      )}
    </Row>
  );
}
