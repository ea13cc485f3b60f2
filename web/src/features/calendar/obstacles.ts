import { language } from "@/i18n";
import { inWords } from "@/i18n/refusals";

const OBSTACLES_IN_CHINESE: Record<string, string> = {
  still_running: "上一次运行还没有结束。请等它完成，或在房间里停止它。",
  stopped: "它要跟进的请求已被停止。",
  room_archived: "房间已归档。请恢复房间，或为日程另选一个。",
  agent_removed: "智能体已被移除。请为日程另选一个。",
  agent_not_in_room: "智能体不在那个房间里。请先把它加进去，或另选房间。",
  asker_removed: "发起人已被移除。重新保存日程后，它会以你的名义运行。",
  asker_not_in_room: "发起人已不在那个房间里。请重新加入，或另选房间。",
  not_allowed: "没有指挥这个智能体的权限。请联系它所在电脑的所有者。",
};

/** Why a run did not start, from its code and the server's English sentence. */
export const obstacleInWords = (code: string | null, sentence: string | null) =>
  (language() === "zh" && OBSTACLES_IN_CHINESE[code ?? ""]) || inWords(sentence ?? "");
