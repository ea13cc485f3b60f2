import { useEffect, useMemo, useState } from "react";
import { fileUrl, relayedFileUrl } from "@/api";
import { t } from "./strings";

// Mail is written for white paper, and would often be unreadable on a dark one.
const PAPER = `
  html { background: #fff; color: #18211f; font: 14px/1.55 system-ui, sans-serif; overflow-y: hidden }
  body { margin: 0; padding: 12px; display: flow-root; overflow-wrap: break-word }
  body > :first-child { margin-top: 0 } body > :last-child { margin-bottom: 0 }
  img { max-width: 100%; height: auto } pre { white-space: pre-wrap } a { color: #0a6c67 }
  blockquote { margin: 8px 0; padding-left: 12px; border-left: 2px solid #ccd2cd }
  summary { cursor: pointer; color: #5a6663; font-size: 12px }`;
// A style that is relative to the frame's height would otherwise grow it for ever.
const TALLEST = 100_000;

function foldLastQuote(page: Document) {
  const quote = [...page.querySelectorAll("blockquote:not(blockquote *)")].at(-1);
  const [all, quoted] = [page.body.textContent.trim(), quote?.textContent.trim()];
  if (!quote || !quoted || all === quoted || !all.endsWith(quoted)) return;
  const fold = page.createElement("details");
  quote.replaceWith(fold);
  fold.append(Object.assign(page.createElement("summary"), { textContent: t("quoted") }), quote);
}

/** The server has sanitised `html`. The policy is a second lock: it may load the mail's own pictures alone. */
function pageOf(html: string, pictures: Record<string, string>): string {
  const page = new DOMParser().parseFromString(`<body>${html}`, "text/html");
  const own = new Map(
    Object.entries(pictures).map(([cid, file]) => [`cid:${cid}`, location.origin + relayedFileUrl(file)]),
  );
  for (const image of page.querySelectorAll("img")) {
    const source = image.getAttribute("src") ?? "";
    const url = source.startsWith("data:") ? source : own.get(source);
    if (url) Object.assign(image, { src: url, alt: image.alt });
    else image.replaceWith(image.alt);
  }
  foldLastQuote(page);
  const allowed = Object.values(pictures).map((file) => location.origin + fileUrl(file));
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data: ${allowed.join(" ")}`;
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta http-equiv="x-dns-prefetch-control" content="off"><base target="_blank"><style>${PAPER}</style>
    <body>${page.body.innerHTML}`;
}

interface HtmlFrameProps {
  title: string;
  html: string;
  /** The file behind each Content-ID. */
  pictures: Record<string, string>;
}

export function HtmlFrame({ title, html, pictures }: HtmlFrameProps) {
  const page = useMemo(() => pageOf(html, pictures), [html, pictures]);
  const [frame, setFrame] = useState<{ root?: HTMLElement }>({});
  const [height, setHeight] = useState(48);
  useEffect(() => {
    const { root } = frame;
    if (!root) return;
    const watcher = new ResizeObserver(() => {
      const scrollbar = (root.ownerDocument.defaultView?.innerHeight ?? 0) - root.clientHeight;
      setHeight(Math.min(root.offsetHeight + scrollbar, TALLEST));
    });
    watcher.observe(root);
    return () => watcher.disconnect();
  }, [frame]);
  return (
    <iframe
      title={title}
      srcDoc={page}
      // No scripts and no forms. The origin is shared only so that its height can be read.
      sandbox="allow-same-origin allow-popups allow-popups-to-escape-sandbox"
      referrerPolicy="no-referrer"
      onLoad={({ currentTarget }) => setFrame({ root: currentTarget.contentDocument?.documentElement })}
      style={{ height }}
      className="block w-full rounded-md bg-white"
    />
  );
}
