import { useNavigate } from "@tanstack/react-router";
import { ChevronDown, FlaskConical, X } from "lucide-react";
import { useEffect, useState } from "react";
import { Button, IconButton, Menu, MenuChoice } from "@/ui";
import { STOPS, type Stop, useAddresses } from "./stops";
import { t } from "./strings";

/** Says that this is a demo, and leads a visitor through it. */
export function DemoBanner() {
  const [stop, setStop] = useState<Stop>();
  const [hasToured, setHasToured] = useState(false);
  function go(next?: Stop) {
    setStop(next);
    setHasToured(true);
  }
  return (
    <section
      aria-label={t("tour")}
      className="shrink-0 border-b bg-accent-soft px-3 py-1.5 text-xs md:text-sm"
    >
      {stop ? (
        <Tour stop={stop} go={go} />
      ) : (
        <p className="flex items-center justify-center gap-2 text-accent">
          <FlaskConical className="max-md:hidden" />
          {t("demo")}
          <Button variant="primary" size="sm" autoFocus={hasToured} onClick={() => go(STOPS[0])}>
            {t("begin")}
          </Button>
        </p>
      )}
    </section>
  );
}

function Tour({ stop, go }: { stop: Stop; go: (stop?: Stop) => void }) {
  const navigate = useNavigate();
  const href = useAddresses()[stop];
  useEffect(() => {
    if (href) navigate({ href });
  }, [href, navigate]);
  const place = STOPS.indexOf(stop);
  const [before, after] = [STOPS[place - 1], STOPS[place + 1]];
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
      <Menu
        align="start"
        trigger={
          <Button variant="ghost" size="sm" className="max-md:mr-auto">
            <span className="font-semibold text-ink">{t(stop)}</span>
            <span className="tabular-nums">{t("place", { place: place + 1, all: STOPS.length })}</span>
            <ChevronDown />
          </Button>
        }
      >
        <MenuChoice
          label={t("stops")}
          value={stop}
          options={STOPS.map((value) => ({ value, label: t(value) }))}
          onChange={go}
        />
      </Menu>
      <p aria-live="polite" className="min-w-0 basis-full text-ink max-md:order-last md:flex-1">
        {href ? t(`${stop}Text`) : t("notYet")}
      </p>
      <div className="flex items-center gap-1.5">
        <Button size="sm" disabled={!before} onClick={() => go(before)}>
          {t("back")}
        </Button>
        <Button variant="primary" size="sm" autoFocus onClick={() => go(after)}>
          {t(after ? "next" : "done")}
        </Button>
        <IconButton icon={X} label={t("end")} onClick={() => go()} />
      </div>
    </div>
  );
}
