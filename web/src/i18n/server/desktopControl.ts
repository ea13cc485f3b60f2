export const refusals = {
  desktop_not_allowed: "这是服务器所在机器的屏幕。运维人员可以用 CREWROOM_BUILT_IN_DESKTOP=on 允许使用。",
  desktop_off: "这台电脑的桌面控制已关闭，只有它的所有者可以开启。",
};
