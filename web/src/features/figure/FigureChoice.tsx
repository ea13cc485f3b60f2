import { Link } from "@tanstack/react-router";
import { type RoomView, useAction } from "@/api";
import { Field, Select, toastRefusal } from "@/ui";
import { setShown, useFigures } from "./state";
import { t } from "./strings";

/** Chooses a room's model, in the room's details. */
export function FigureChoice({ room }: { room: RoomView }) {
  const models = useFigures().data?.figures.filter(({ kind }) => kind === "model") ?? [];
  const choosing = useAction("room_figure", {
    onSuccess: ({ figure }) => figure && setShown(room.id, true),
    onError: toastRefusal,
  });
  const hint = (
    <>
      {t("choiceHint")}{" "}
      <Link to="/settings" search={{ tab: "figures" }} className="link">
        {t(models.length > 0 ? "manage" : "importFirst")}
      </Link>
    </>
  );
  return (
    <Field label={t("avatar")} hint={hint}>
      <Select
        disabled={!room.joined || models.length === 0}
        value={(choosing.isPending ? choosing.variables.figure : room.figure) ?? ""}
        onChange={({ target }) => choosing.mutate({ room: room.id, figure: target.value || null })}
      >
        <option value="">{t("off")}</option>
        {models.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
}
