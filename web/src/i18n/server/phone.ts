export const refusals = {
  app_push_off: "这台服务器没有向该应用推送所需的密钥。请服务器的管理者设置 {{setting}}。",
};
