import { X } from "lucide-react";
import { useState } from "react";
import { useOffline } from "@/api/connection";
import { isTouchScreen } from "@/lib/keys";
import { readStored, writeStored } from "@/lib/stored";
import { Button, IconButton, Logo } from "@/ui";
import { install, useWayToInstall } from "./installing";
import { t } from "./strings";

const ANSWERED = "crewroom.installOffered";

/** Offered on a touch screen, until it is answered. */
export function InstallBanner() {
  const way = useWayToInstall();
  const offline = useOffline();
  const [answered, setAnswered] = useState(() => !!readStored(ANSWERED));
  if (!way || answered || offline || !isTouchScreen()) return null;

  function answer() {
    writeStored(ANSWERED, true);
    setAnswered(true);
  }

  return (
    <section
      aria-label={t("installApp")}
      className="flex shrink-0 items-center gap-2.5 border-b bg-sunken py-1 pr-1 pl-3 in-data-keyboard:hidden"
    >
      <Logo size={22} />
      <p className="flex-1 text-soft text-xs">{t(way === "prompt" ? "installWhy" : "installByHand")}</p>
      {way === "prompt" && (
        <Button size="sm" onClick={() => install().finally(answer)}>
          {t("install")}
        </Button>
      )}
      <IconButton icon={X} label={t("notNow")} onClick={answer} />
    </section>
  );
}
