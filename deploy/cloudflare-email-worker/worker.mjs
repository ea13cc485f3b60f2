// Hands each mail that Cloudflare Email Routing receives to Crewroom's webhook. See docs/mail-setup.md.

// Sending the same mail again would not help with these.
const FINAL = { 404: "No such recipient.", 413: "The mail is too large.", 422: "The mail cannot be read." };
const encoder = new TextEncoder();

async function signature(secret, head, raw) {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", encoder.encode(secret), algorithm, false, ["sign"]);
  const digest = await crypto.subtle.sign("HMAC", key, await new Blob([head, raw]).arrayBuffer());
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export default {
  async email(message, env) {
    if (!env.CREWROOM_WEBHOOK_URL || !env.CREWROOM_WEBHOOK_SECRET) {
      throw new Error("Set the secrets CREWROOM_WEBHOOK_URL and CREWROOM_WEBHOOK_SECRET.");
    }
    const raw = await new Response(message.raw).arrayBuffer();
    const timestamp = String(Math.floor(Date.now() / 1000));
    const recipient = encodeURIComponent(message.to);
    const sender = encodeURIComponent(message.from || "<>");
    const head = `${timestamp}\n${recipient}\n${sender}\n`;
    const response = await fetch(env.CREWROOM_WEBHOOK_URL.trim(), {
      method: "POST",
      // A proxy's sign-in page would answer 200, and the mail would be lost.
      redirect: "manual",
      headers: {
        "content-type": "message/rfc822",
        "crewroom-timestamp": timestamp,
        "crewroom-recipient": recipient,
        "crewroom-sender": sender,
        "crewroom-signature": await signature(env.CREWROOM_WEBHOOK_SECRET.trim(), head, raw),
      },
      body: raw,
    });
    const answer = await response.json().catch(() => ({}));
    if (response.ok && answer.done) return;
    if (FINAL[response.status] && answer.reason && answer.reason !== "no_such_route") {
      message.setReject(FINAL[response.status]);
      return;
    }
    throw new Error(`Crewroom answered ${response.status}. ${answer.message ?? ""}`);
  },
};
