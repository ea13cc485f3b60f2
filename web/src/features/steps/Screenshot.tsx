import { useState } from "react";
import { fileUrl } from "@/api";
import { Lightbox } from "@/features/messages/Attachments";
import { t } from "./strings";

/** What an agent saw of a desktop. */
export function Screenshot({ file }: { file: string }) {
  const [isGone, setGone] = useState(false);
  const [isLarge, setLarge] = useState(false);
  if (isGone) return <p className="text-faint text-xs">{t("screenshotGone")}</p>;
  return (
    <>
      <button
        type="button"
        onClick={() => setLarge(true)}
        className="max-w-full cursor-zoom-in self-start overflow-hidden rounded-lg border bg-sunken"
      >
        <img
          src={fileUrl(file)}
          alt={t("browser_screenshot")}
          loading="lazy"
          onError={() => setGone(true)}
          className="h-40 max-w-full object-scale-down"
        />
      </button>
      {isLarge && (
        <Lightbox
          images={[{ id: file, name: `${t("browser_screenshot")}.jpg` }]}
          first={0}
          onClose={() => setLarge(false)}
        />
      )}
    </>
  );
}
