import { Plus } from "lucide-react";
import { useState } from "react";
import { Button, Loading, RefusalNotice, Section } from "@/ui";
import { NoRows } from "@/ui/Rows";
import { BotCard } from "./BotCard";
import { AddBot } from "./Credentials";
import { LinkAccount } from "./LinkAccount";
import { PLATFORMS, type Platform, useBots } from "./state";
import { t } from "./strings";

export function Bots() {
  const { data: bots, error, isPending, refetch } = useBots();
  const [adding, setAdding] = useState<Platform>();
  const [linkingId, setLinkingId] = useState<string>();
  const linking = bots?.find(({ id }) => id === linkingId);
  return (
    <Section title={t("bots")} hint={t("botsHint")}>
      <RefusalNotice error={error} onRetry={refetch} />
      {isPending && <Loading />}
      {bots?.length === 0 && <NoRows>{t("none")}</NoRows>}
      {bots?.map((bot) => (
        <BotCard key={bot.id} bot={bot} onLink={() => setLinkingId(bot.id)} />
      ))}
      <div className="flex flex-wrap gap-2">
        {Object.entries(PLATFORMS).map(([platform, { title }]) => (
          <Button key={platform} icon={Plus} onClick={() => setAdding(platform as Platform)}>
            {t("add", { platform: title })}
          </Button>
        ))}
      </div>
      {adding && (
        <AddBot
          platform={adding}
          onAdded={({ id }) => setLinkingId(id)}
          onClose={() => setAdding(undefined)}
        />
      )}
      {linking && <LinkAccount bot={linking} onClose={() => setLinkingId(undefined)} />}
    </Section>
  );
}
