import { Link } from "@tanstack/react-router";
import { type RoomView, useAction } from "@/api";
import { isAdmin, useMe, useRoster } from "@/features/roster";
import { useTriage } from "@/features/triage/state";
import { Field, Select, Switch, toast, toastRefusal } from "@/ui";
import { t } from "./strings";

/** Who takes the messages that mention nobody. */
export function Answering({ room }: { room: RoomView }) {
  const admin = isAdmin(useMe());
  const agents = room.members.map(useRoster()).filter(({ kind }) => kind === "agent");
  const triage = useTriage().data;
  const triaged = !!triage?.small_model;
  const saving = useAction("room_update", { onSuccess: () => toast(t("saved")), onError: toastRefusal });
  const disabled = !room.joined || agents.length === 0;

  function hint() {
    if (agents.length === 0) return t("leadNoAgents");
    if (!room.lead_answers) return t("byNameOnly");
    return t(triaged ? "byTriage" : "byLead");
  }

  return (
    <div className="flex flex-col gap-4">
      <Switch
        label={t("unasked")}
        hint={hint()}
        checked={room.lead_answers}
        disabled={disabled}
        onChange={(on) => saving.mutate({ room: room.id, lead_answers: on })}
      />
      {room.lead_answers && agents.length > 0 && (
        <Field
          label={t("lead")}
          hint={
            triaged
              ? t("leadBehindTriage")
              : admin &&
                triage && (
                  <Link to="/settings" search={{ tab: "models" }} className="link">
                    {t("setUpTriage")}
                  </Link>
                )
          }
        >
          <Select
            disabled={disabled}
            value={room.lead ?? ""}
            onChange={({ target }) => saving.mutate({ room: room.id, lead: target.value || null })}
          >
            <option value="">{t("leadAny")}</option>
            {agents.map(({ handle, name }) => (
              <option key={handle} value={handle}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
      )}
    </div>
  );
}
