import { useMutation } from "@tanstack/react-query";
import { inPhoneApp } from "@/lib/phone";
import { toast, toastProblem, toastRefusal } from "@/ui";
import { turnOn } from "./browser";
import { turnOnInApp } from "./phoneApp";
import { t } from "./strings";

export const useTurningOn = () =>
  useMutation({
    mutationFn: inPhoneApp ? turnOnInApp : turnOn,
    onSuccess: (granted) =>
      granted ? toast(t("turnedOn")) : toastProblem(t(inPhoneApp ? "appDenied" : "denied")),
    onError: toastRefusal,
  });
