import { useEffect } from "react";
import { type PushSettings, refresh, useAction } from "@/api";
import { RoomIcon, RoomName, useRooms } from "@/features/rooms";
import { Button, Loading, RefusalNotice, Section, Switch, toastRefusal } from "@/ui";
import { Choices } from "@/ui/Choices";
import { Row, Rows } from "@/ui/Rows";
import { Devices } from "./Devices";
import { QuietHoursSection } from "./QuietHoursSection";
import { LEVELS, remember, usePush } from "./state";
import { t } from "./strings";

export function NotificationSettings() {
  const { data: settings, error, refetch } = usePush();
  // No event tells that another device has signed out.
  useEffect(() => void refresh("push_get"), []);
  if (!settings) return error ? <RefusalNotice error={error} onRetry={refetch} /> : <Loading />;
  return (
    <>
      <Devices settings={settings} />
      <Messages settings={settings} />
      <QuietHoursSection hours={settings.quiet_hours} />
    </>
  );
}

function Messages({ settings }: { settings: PushSettings }) {
  const saving = useAction("push_configure", { onSuccess: remember, onError: toastRefusal });
  const resetting = useAction("push_room", { onSuccess: remember, onError: toastRefusal });
  const rooms = useRooms();
  return (
    <Section title={t("what")} hint={t("whatHint")}>
      <Choices
        label={t("usualLevel")}
        value={(saving.isPending && saving.variables.level) || settings.level}
        options={LEVELS.map((value) => ({ value, label: t(value), hint: t(`${value}Hint`) }))}
        onChange={(level) => saving.mutate({ level })}
        className="sm:grid-cols-3"
      />
      <Rows>
        {rooms.map((room) => {
          const level = settings.rooms[room.id];
          return (
            level && (
              <Row
                key={room.id}
                lead={<RoomIcon room={room} />}
                title={<RoomName room={room} />}
                detail={t(level)}
              >
                <Button size="sm" onClick={() => resetting.mutate({ room: room.id, level: "default" })}>
                  {t("reset")}
                </Button>
              </Row>
            )
          );
        })}
      </Rows>
      <Switch
        label={t("hide")}
        hint={t("hideHint")}
        checked={settings.hide_text}
        onChange={(hide_text) => saving.mutate({ hide_text })}
      />
    </Section>
  );
}
