import { ChevronLeft, ChevronRight, Download, FileText, X } from "lucide-react";
import { useState } from "react";
import { type Attachment, fileUrl, relayedFileUrl } from "@/api";
import { formatBytes } from "@/i18n/format";
import { buttonClass, IconButton, Modal, ModalTitle } from "@/ui";
import { t } from "./strings";

export function Attachments({ files }: { files: Attachment[] }) {
  const [broken, setBroken] = useState<string[]>([]);
  const [enlarged, setEnlarged] = useState<number | null>(null);
  if (files.length === 0) return null;
  const images = files.filter((file) => file.image && !broken.includes(file.id));
  return (
    <div className="my-1 flex flex-wrap items-start gap-2">
      {images.map((image, index) => (
        <button
          key={image.id}
          type="button"
          onClick={() => setEnlarged(index)}
          className="max-w-full cursor-zoom-in overflow-hidden rounded-lg border bg-sunken"
        >
          {/* The height is fixed, so that the list does not move when the picture arrives. */}
          <img
            src={fileUrl(image.id)}
            alt={image.name}
            onError={() => setBroken((ids) => [...ids, image.id])}
            className={`min-w-24 max-w-[min(100%,30rem)] object-scale-down ${images.length > 1 ? "h-32" : "h-48"}`}
          />
        </button>
      ))}
      {files
        .filter((file) => !images.includes(file))
        .map((file) => (
          <a
            key={file.id}
            href={(file.image ? relayedFileUrl : fileUrl)(file.id)}
            download={file.name}
            className="flex w-64 max-w-full items-center gap-2.5 rounded-lg border bg-surface p-1.5 pr-3 hover:border-line-strong"
          >
            <span className="grid size-9 shrink-0 place-items-center rounded-md bg-accent-soft text-accent">
              <FileText />
            </span>
            <span className="min-w-0 flex-1">
              <span className="block truncate font-medium text-sm">{file.name}</span>
              <span className="block text-faint text-xs">{formatBytes(file.size)}</span>
            </span>
            <Download className="text-faint" />
          </a>
        ))}
      {enlarged !== null && <Lightbox images={images} first={enlarged} onClose={() => setEnlarged(null)} />}
    </div>
  );
}

interface LightboxProps {
  images: Pick<Attachment, "id" | "name">[];
  first: number;
  onClose: () => void;
}

export function Lightbox({ images, first, onClose }: LightboxProps) {
  const [index, setIndex] = useState(first);
  const image = images[index];
  const step = (by: number) => setIndex((index + by + images.length) % images.length);
  if (!image) return null;
  return (
    <Modal
      onClose={onClose}
      aria-describedby={undefined}
      onKeyDown={({ key }) => step(key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0)}
      className="floating fixed inset-2 flex flex-col overflow-hidden rounded-xl md:inset-8"
    >
      <div className="flex h-12 shrink-0 items-center gap-1.5 border-b pr-2 pl-4">
        <ModalTitle className="min-w-0 flex-1 truncate font-medium">{image.name}</ModalTitle>
        {images.length > 1 && (
          <>
            <IconButton icon={ChevronLeft} label={t("previousImage")} onClick={() => step(-1)} />
            <IconButton icon={ChevronRight} label={t("nextImage")} onClick={() => step(1)} />
          </>
        )}
        <a href={relayedFileUrl(image.id)} download={image.name} className={buttonClass({ size: "sm" })}>
          <Download />
          {t("download")}
        </a>
        <IconButton icon={X} label={t("close")} onClick={onClose} />
      </div>
      <img src={fileUrl(image.id)} alt={image.name} className="min-h-0 flex-1 bg-sunken object-scale-down" />
    </Modal>
  );
}
