import { useVerb } from "@/api";
import { t } from "./strings";

export const askedWorkspace = () => new URLSearchParams(location.search).get("workspace") || null;

export const useWaitlistOffer = () => useVerb("waitlist_offer", { workspace: askedWorkspace() });

/** For the sign-in page. It shows nothing unless there is a waitlist. */
export function WaitlistLink() {
  const workspace = askedWorkspace();
  if (!useWaitlistOffer().data?.workspace) return null;
  return (
    <p className="text-center text-sm text-soft">
      {t("notAMember")}{" "}
      <a
        href={workspace ? `/waitlist?${new URLSearchParams({ workspace })}` : "/waitlist"}
        className="link reach"
      >
        {t("ask")}
      </a>
    </p>
  );
}
