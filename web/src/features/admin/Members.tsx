import { type Member, type MemberStanding, useVerb } from "@/api";
import { Roster } from "@/features/people/PeoplePage";
import { formatWhen } from "@/i18n/format";
import { RefusalNotice } from "@/ui";
import { ON_EACH_LOOK } from "./state";
import { t } from "./strings";

const HELD = ["browsers", "tokens", "connections", "computers", "agents"] as const;

function inWords({ online }: Member, standing: MemberStanding) {
  const seen = standing.last_seen ? t("lastSeen", { when: formatWhen(standing.last_seen) }) : t("neverSeen");
  const held = HELD.filter((kind) => standing[kind]).map((kind) =>
    t(`held_${kind}`, { count: standing[kind] }),
  );
  return [online ? t("online") : seen, ...held].join(" · ");
}

export function Members() {
  const { data, error, refetch } = useVerb("admin_members", {}, ON_EACH_LOOK);
  const standings = new Map(data?.members.map((each) => [each.member, each]));
  function about(person: Member) {
    const standing = standings.get(person.handle);
    return standing && inWords(person, standing);
  }
  return (
    <>
      <RefusalNotice error={error} onRetry={refetch} />
      <Roster about={about} />
    </>
  );
}
