export const refusals = {
  desktop_not_allowed: "这是服务器所在机器的屏幕。运维人员可以用 CREWROOM_BUILT_IN_DESKTOP=on 允许使用。",
  desktop_off: "这台电脑的桌面控制已关闭，只有它的所有者可以开启。",
  turn_only: "只有智能体能在自己的轮次中使用桌面，请在房间里让智能体来做。",
  upgrade_computer: "那台电脑上的 Crewroom 不支持桌面控制，请升级它。{{detail}}",
};

export const sentences = {
  "Desktop control was turned off on its computer.": "它的电脑已关闭桌面控制。",
  "Someone at its computer's screen stopped it.": "有人在它的电脑屏幕前停止了它。",
};
