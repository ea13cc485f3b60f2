import { useState } from "react";
import { call, type Project, useAction } from "@/api";
import { roomTitle, useRoom } from "@/features/rooms";
import { submitting, useForm } from "@/lib/form";
import { Dialog, Field, Select, toastRefusal } from "@/ui";
import { useFreeRooms } from "./BoundRooms";
import { ChosenPlace, type Place, PlaceChooser } from "./Place";
import { t } from "./pageStrings";
import { Essentials, MoreSettings, Submit } from "./SettingsFields";
import { DEFAULTS, fromForm, toForm } from "./settings";
import { rememberProject } from "./state";

interface CreateProps {
  /** The room that asked for it. */
  bind?: string;
  onCreated: (project: Project) => void;
  onClose: () => void;
}

export function CreateDialog({ bind, onCreated, onClose }: CreateProps) {
  const room = useRoom(bind ?? "");
  const [place, setPlace] = useState<Place>();
  return (
    <Dialog
      wide
      title={room ? t("newFor", { room: roomTitle(room) }) : t("new")}
      description={t(place ? "newSettings" : "newFolder")}
      onClose={onClose}
    >
      {place ? (
        <Details place={place} bind={room?.id} onBack={() => setPlace(undefined)} onCreated={onCreated} />
      ) : (
        <PlaceChooser folders={room?.folders} onChosen={setPlace} onCancel={onClose} />
      )}
    </Dialog>
  );
}

type DetailsProps = Omit<CreateProps, "onClose"> & { place: Place; onBack: () => void };

function Details({ place, bind, onBack, onCreated }: DetailsProps) {
  const { computer, path } = place;
  const form = useForm(
    toForm({ ...DEFAULTS, ...place, name: path.split(/[/\\]/).at(-1)?.slice(0, 80) ?? "" }),
  );
  const [room, setRoom] = useState(bind ?? "");
  const free = useFreeRooms(bind);
  const creating = useAction("project_create", {
    onSuccess: async (project) => {
      rememberProject(project);
      if (room) await call("room_project", { room, project: project.id }).catch(toastRefusal);
      onCreated(project);
    },
  });
  const create = () => creating.mutate({ ...fromForm(form.values), computer, path });
  return (
    <form onSubmit={submitting(create)} className="flex flex-col gap-4">
      <ChosenPlace place={place} onChange={onBack} />
      <Essentials form={form} branches={place.branches} />
      <Field label={t("room")} hint={t("roomsHint")}>
        <Select value={room} onChange={({ target }) => setRoom(target.value)}>
          <option value="">{t("noRoomYet")}</option>
          {free.map((each) => (
            <option key={each.id} value={each.id}>
              {roomTitle(each)}
            </option>
          ))}
        </Select>
      </Field>
      <MoreSettings form={form} />
      <Submit label={t("create")} saving={creating} />
    </form>
  );
}
