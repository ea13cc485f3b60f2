import { useMutation } from "@tanstack/react-query";
import { toast, toastProblem, toastRefusal } from "@/ui";
import { turnOn } from "./browser";
import { t } from "./strings";

export const useTurningOn = () =>
  useMutation({
    mutationFn: turnOn,
    onSuccess: (granted) => (granted ? toast(t("turnedOn")) : toastProblem(t("denied"))),
    onError: toastRefusal,
  });
