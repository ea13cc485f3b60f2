import type { ComputerView } from "@/api";
import { Field, Select } from "@/ui";
import { computerName, POD, useComputers, useHasPods } from "./state";
import { t } from "./strings";

interface PickerProps {
  /** A computer's id, or `POD`. It is listed even if I may not put another agent there. */
  value: string;
  onChange: (computer: string) => void;
  label?: string;
  hint?: string;
  without?: string;
  /** Also offers the agent a pod of its own, if the server runs pods. */
  orPod?: boolean;
}

function optionName(place: ComputerView) {
  const name = computerName(place);
  if (place.revoked) return t("revokedOption", { name });
  return place.online || place.pod ? name : t("asleepOption", { name });
}

/** The computers on which I may put an agent. */
export function ComputerPicker({
  value,
  onChange,
  label = t("computer"),
  hint,
  without,
  orPod,
}: PickerProps) {
  const places = useComputers()?.filter(
    ({ id, can_place, pod }) => id === value || (can_place && !pod && id !== without),
  );
  const offersPod = useHasPods() && orPod && !places?.some(({ pod, revoked }) => pod && !revoked);
  return (
    <Field label={label} hint={hint}>
      <Select value={value} onChange={({ target }) => onChange(target.value)}>
        {places?.map((place) => (
          <option key={place.id} value={place.id}>
            {optionName(place)}
          </option>
        ))}
        {offersPod && <option value={POD}>{t("ownPod")}</option>}
      </Select>
    </Field>
  );
}
