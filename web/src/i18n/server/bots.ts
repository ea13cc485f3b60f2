export const refusals = {
  bad_credentials: "平台不接受这些凭据，请重新复制。{{detail}}",
  bot_in_use: "这个机器人已经在这台服务器上设置过了。请先在那里移除，或另建一个。",
  no_such_bot: "没有这个机器人，可能已被移除。",
  bot_not_linked: "你还没有绑定这个机器人。请获取绑定码并发给它。",
  platform_unreachable: "连不上平台，没有保存任何内容，请重试。{{detail}}",
  bad_endpoint: "推送服务必须使用公网 https 地址，或由服务器管理员列入 CREWROOM_PUSH_PRIVATE_SERVICES。",
  no_such_device: "那台设备没有开启通知，请先在那台设备上开启。",
  device_gone: "那台设备的订阅已失效，请在那台设备上重新开启通知。",
  not_pushed: "推送没有成功，请稍后重试，或在那台设备上关闭再开启通知。{{detail}}",
  bad_input: "填写的内容有误，请修改后重试。{{detail}}",
};

export const sentences = {
  "Only an admin can change a bot that everyone shares. Ask one.":
    "只有管理员能修改大家共用的机器人，请联系管理员。",
  "Only an admin can share a bot. Set one up for yourself, or ask them.":
    "只有管理员能共享机器人。请设置一个自己用的，或联系管理员。",
  "A person may set up {} bots. Remove one first.": "每人最多设置 {} 个机器人，请先移除一个。",
  "These belong to another bot than {}. Add that as a new one.":
    "这些凭据不属于 {}，请把它添加为新的机器人。",
  "This bot is @{}'s own. Use a shared one, or add yours.":
    "这是 @{} 自己的机器人。请使用共用的，或添加你自己的。",
  "credentials: a {} bot takes {}, and nothing else.": "credentials：{} 机器人只需要 {}。",
  "{} Nothing was saved. Try again.": "{}没有保存任何内容，请重试。",
  "You have {} devices already. Remove one first.": "你已有 {} 台设备，请先移除一台。",
  "{} Try again later, or turn notifications off and on there.":
    "{}请稍后重试，或在那台设备上关闭再开启通知。",
  "QQ's content filter refused it.": "QQ 的内容审核拒绝了它。",
  "QQ finds it too long.": "QQ 认为它太长。",
  "QQ does not take this kind of file.": "QQ 不接受这种文件。",
  "QQ finds the file too large.": "QQ 认为文件太大。",
  "QQ refused an address in it. Allow the address at q.qq.com.":
    "QQ 拒绝了其中的网址，请在 q.qq.com 允许该网址。",
  "This bot may not receive private messages. Allow that at q.qq.com.":
    "这个机器人不能接收私聊消息，请在 q.qq.com 开启。",
  "QQ lets this bot into its sandbox only. Publish it at q.qq.com.":
    "这个机器人只能在 QQ 的沙箱中使用，请在 q.qq.com 发布它。",
  "QQ has banned this bot. Appeal at q.qq.com.": "QQ 已封禁这个机器人，请在 q.qq.com 申诉。",
  "QQ refused, with code {}: {}": "QQ 拒绝了，错误码 {}：{}",
  "{} Is this server on the bot's IP allowlist at q.qq.com?":
    "{}这台服务器在 q.qq.com 的机器人 IP 白名单里吗？",
  "QQ's gateway does not answer.": "QQ 的网关没有响应。",
  "QQ's gateway sent something unexpected.": "QQ 的网关发来了意外的内容。",
  "QQ's gateway refused to start a session.": "QQ 的网关拒绝建立会话。",
  "{} Then enter its credentials again.": "{}然后重新填写它的凭据。",
  "QQ asks the bot to slow down.": "QQ 要求机器人放慢速度。",
  "QQ closed the connection, with code {}.": "QQ 关闭了连接，错误码 {}。",
  "QQ did not hand the file over.": "QQ 没有提供这个文件。",
  "The file is not on one of QQ's own hosts.": "这个文件不在 QQ 自己的服务器上。",
  "The file is larger than {} MB.": "文件超过了 {} MB。",
  "QQ lets the bot send nothing more until you write to it.":
    "在你给机器人发消息之前，QQ 不允许它再发送任何内容。",
  "QQ refuses the access token that it gave.": "QQ 拒绝了它自己签发的访问令牌。",
  "QQ does not accept this AppID and AppSecret. Copy them again from q.qq.com.":
    "QQ 不接受这组 AppID 和 AppSecret，请从 q.qq.com 重新复制。",
  "QQ gave no access token.": "QQ 没有给出访问令牌。",
  "QQ cannot be reached.": "连不上 QQ。",
  "QQ's answer, with status {}, could not be read.": "无法读取 QQ 的回答（状态码 {}）。",
  "QQ is in trouble, with code {}.": "QQ 出现故障，错误码 {}。",
  "The server had a fault. Its log says more.": "服务器出错了，详情见它的日志。",
  "Telegram answered with status {}.": "Telegram 返回了状态码 {}。",
  "A bot may fetch at most 20 MB from Telegram.": "机器人最多能从 Telegram 下载 20 MB。",
  "Telegram refused it as too large.": "Telegram 认为它太大。",
  "Telegram answered with status {}, and no result.": "Telegram 返回了状态码 {}，但没有结果。",
  "Telegram could not be reached ({}).": "连不上 Telegram（{}）。",
  "Telegram does not accept this token. Get the current one from @BotFather.":
    "Telegram 不接受这个令牌，请向 @BotFather 获取当前的令牌。",
  "Telegram refused it ({}). Unblock the bot, and write to it.":
    "Telegram 拒绝了（{}）。请解除对机器人的屏蔽，并给它发一条消息。",
  "This bot has a webhook, which takes its messages. Delete that, or use a new bot.":
    "这个机器人设有 Webhook，消息会被它取走。请删除它，或换一个新的机器人。",
  "Another program is reading this bot's messages. Stop it, or use a new bot.":
    "另一个程序正在读取这个机器人的消息。请停止它，或换一个新的机器人。",
  "Telegram asks the bot to slow down.": "Telegram 要求机器人放慢速度。",
  "Telegram refused it ({}).": "Telegram 拒绝了（{}）。",
  "Telegram is in trouble ({}).": "Telegram 出现故障（{}）。",
  "must end at another time than they start": "结束时间不能与开始时间相同",
  "need an IANA time zone, such as Europe/Berlin": "需要 IANA 时区，如 Asia/Shanghai",
  "must be an uncompressed P-256 public key, in base64url": "须为 base64url 编码的未压缩 P-256 公钥",
  "must be 16 bytes, in base64url": "须为 base64url 编码的 16 个字节",
  "The push service at {} was not reached: {}.": "连不上位于 {} 的推送服务：{}。",
  "The push service at {} answered with status {}.": "位于 {} 的推送服务返回了状态码 {}。",
};
