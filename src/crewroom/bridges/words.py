"""What a bot says, in Markdown, in each language."""

import re

from crewroom.attention.shapes import Receipt
from crewroom.attention.standings import clock_time
from crewroom.bridges.shapes import Language
from crewroom.kernel.refusals import Refusal

Both = tuple[str, str]

MENU: dict[str, Both] = {
    "agents": ("List the agents", "列出智能体"),
    "agent": ("Talk to another: /agent NAME", "换一个智能体：/agent 名字"),
    "stop": ("Stop what you asked for", "停止你发起的请求"),
    "status": ("Show what is running or waiting", "查看正在运行或等待的请求"),
    "continue": ("Let a paused request go on", "继续已暂停的请求"),
    "retry": ("Ask again after a failure", "失败后重试"),
    "new": ("Start a fresh conversation", "开始新的对话"),
    "lang": ("切换到中文", "Switch to English"),
    "id": ("Show your account's id", "显示你的账号 ID"),
    "unlink": ("Unlink this account", "解除此账号的绑定"),
    "help": ("Show the commands", "显示命令"),
}

_WORDS: dict[str, Both] = {
    "linked": ("This account now acts as @{member}.", "此账号已绑定为 @{member}。"),
    "wrong_code": (
        "That code is wrong, used or expired. Get a new one in Crewroom's settings.",
        "绑定码有误、已使用或已过期。请在 Crewroom 的设置中重新获取。",
    ),
    "id": ("Your id is {account}.", "你的 ID 是 {account}。"),
    "linked_to": ("It is linked to @{member}.", "已绑定 @{member}。"),
    "unlinked": ("Unlinked. This account is ignored from now on.", "已解除绑定，此账号的消息将被忽略。"),
    "talking_to": ("You are talking to @{agent}.", "你正在与 @{agent} 对话。"),
    "hint": ("Write, or send a file. /help lists the commands.", "直接发消息或文件即可。/help 查看命令。"),
    "no_agent": ("No agent is chosen. Pick one with /agents.", "还没有选择智能体。请用 /agents 选择。"),
    "no_agents": ("There are no agents yet. Add one in Crewroom.", "还没有智能体。请先在 Crewroom 中添加。"),
    "pick": ("Switch with /agent NAME.", "用 /agent 名字 切换。"),
    "offline": ("offline", "离线"),
    "language": ("I will write in English.", "已切换为中文。"),
    "unknown_command": (
        "There is no /{name}. /help lists the commands.",
        "没有 /{name} 命令。/help 查看命令。",
    ),
    "unreadable": ("I can take text, photos and files, but not that.", "只能接收文字、图片和文件。"),
    "broke": ("That could not be taken. Send it again.", "这条消息未能处理，请重新发送。"),
    "stopped": ("Stopped.", "已停止。"),
    "idle": ("Nothing is running or waiting.", "没有正在运行或等待的请求。"),
    "fresh": ("@{agent} starts afresh with your next message.", "@{agent} 将从你的下一条消息开始新的对话。"),
    "going_on": ("It goes on.", "已继续。"),
    "continue": ("Continue", "继续"),
    "retry": ("Try again", "重试"),
    "to_continue": ("Send /continue or /stop.", "发送 /continue 继续，或 /stop 停止。"),
    "to_retry": ("Send /retry to ask again.", "发送 /retry 重试。"),
    "too_large_in": (
        "{name} is too large: a file sent from here may be at most {limit} MB. Attach it in Crewroom.",
        "{name} 太大：从这里发送的文件最大 {limit} MB。请在 Crewroom 中上传。",
    ),
    "too_large_out": (
        "It is larger than the {limit} MB that a bot may send on {platform}.",
        "超过了 {platform} 机器人可发送的 {limit} MB 上限。",
    ),
    "file_missing": ("The file is missing from the server.", "服务器上找不到该文件。"),
    "not_fetched": ("{name} could not be fetched. {reason}", "未能获取 {name}。{reason}"),
    "not_posted": ("Your message was not passed on.", "你的消息没有转达。"),
    "not_delivered": (
        "Something from @{agent} could not be sent here. {reason} Open it in Crewroom: {url}",
        "@{agent} 的一条内容未能发送到这里。{reason} 请在 Crewroom 中查看：{url}",
    ),
    "asks": ("🔐 **@{agent} asks to use {tool}**", "🔐 **@{agent} 请求使用 {tool}**"),
    "shortened": (
        "This is shortened. Read all of it before you allow it: {url}",
        "内容已截短。允许之前请先查看全文：{url}",
    ),
    "always_means": ("“Always” allows this from now on: {kind}", "“始终允许”的范围：{kind}"),
    "allow": ("Allow", "允许"),
    "always": ("Always", "始终允许"),
    "deny": ("Deny", "拒绝"),
    "type_it": (
        "Reply y to allow it, or n to deny it. If several wait, this one is y {number} or n {number}.",
        "回复 y 允许，回复 n 拒绝。如有多个待审批，请回复 y {number} 或 n {number}。",
    ),
    "which": ("Say which, as in y {number}. These wait:", "请带上编号，例如 y {number}。以下请求在等待："),
    "not_seen": (
        "That answered nothing: read the request first, and then reply.",
        "此回复未生效：请先查看审批请求，再回复。",
    ),
    "allowed": ("✅ Allowed by @{member}.", "✅ @{member} 已允许。"),
    "denied": ("🚫 Denied by @{member}.", "🚫 @{member} 已拒绝。"),
    "withdrawn": ("It no longer needs an answer.", "此请求已无需答复。"),
    "thinking": ("Thinking", "思考中"),
    "earlier": ("… {count} earlier steps", "… 之前还有 {count} 步"),
    "awaits_approval": ("Waiting for approval", "等待审批"),
    "working": ("@{agent} is working.", "@{agent} 正在处理。"),
    "queued": ("@{agent} is about to start.", "@{agent} 即将开始。"),
    "passed": ("@{agent} read it, and had nothing to add.", "@{agent} 已读，没有要补充的。"),
    "waiting": ("⏳ @{agent} is waiting.", "⏳ @{agent} 正在等待。"),
    "paused": ("⏸ @{agent} has paused.", "⏸ @{agent} 已暂停。"),
    "failed": ("⚠️ @{agent} could not answer.", "⚠️ @{agent} 未能回答。"),
    "cancelled": ("@{agent} will not answer.", "@{agent} 不会再回答。"),
    "turn_done": ("✅ Done in {time}", "✅ 已完成，用时 {time}"),
    "turn_stopped": ("⏹ Stopped after {time}", "⏹ 已停止，用时 {time}"),
    "turn_failed": ("⚠️ Failed after {time}", "⚠️ 失败，用时 {time}"),
    "turn_interrupted": ("⏸ Interrupted after {time}", "⏸ 已中断，用时 {time}"),
    "already_decided": ("That is already decided, or its turn has ended.", "该请求已处理，或该回合已结束。"),
    "not_paused": ("Nothing is paused.", "没有已暂停的请求。"),
    "nothing_to_retry": ("Nothing has failed or was stopped.", "没有失败或已停止的请求。"),
}

# By the code of a receipt or the reason of a refusal, which bring their own English.
_CHINESE = {
    "approval": "它在等待审批。",
    "asleep": "它的电脑处于休眠状态，电脑恢复后会回答。",
    "offline": "它已离线，连接后会看到消息。",
    "pod_starting": "它的 Pod 正在启动。",
    "computer_revoked": "它的电脑已被撤销。把它移到另一台电脑后即可回答。",
    "agent_paused": "它已被暂停，恢复后会回答。",
    "provider_busy": "它的模型服务繁忙，正在排队。",
    "queue": "它的电脑已满负荷，正在排队。",
    "usage_limit": "它已达到用量上限，将于 {until} 自动继续。",
    "agent_cap": "它已达到每月上限。请提高上限，否则将于 {until} 继续。",
    "workspace_cap": "工作区已达到每月上限。请管理员提高上限，否则将于 {until} 继续。",
    "budget": "此请求的回合数已用完。",
    "tokens": "此请求的 token 已用完。",
    "cost": "此请求的预算已用完。",
    "repeating": "智能体在重复同样的内容。",
    "not_allowed": "它所在电脑的所有者没有允许你指挥那里的智能体。",
    "may_not_command": "这会在你无权指挥的电脑上运行。请联系该电脑的所有者。",
    "no_such_member": "没有这个智能体。/agents 查看列表。",
    "no_such_agent": "这不是智能体。/agents 查看列表。",
    "no_such_approval": "没有这个审批请求。",
    "busy": "它正在处理。请先 /stop，或等它完成。",
    "too_fast": "消息太频繁，请稍后再试。",
}

_MARKUP = re.compile(r"[\\`*_\[\]<~&|]")


def pick(language: Language, both: Both) -> str:
    return both[language == "zh"]


def plain(language: Language, key: str, **values: object) -> str:
    return pick(language, _WORDS[key]).format(**values)


def say(language: Language, key: str, **values: object) -> str:
    return plain(language, key, **{name: literal(str(value)) for name, value in values.items()})


def literal(text: str) -> str:
    """Others' text, on one line, so that Markdown shows it as it is."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def of_refusal(language: Language, refusal: Refusal) -> str:
    """In plain text."""
    if refusal.reason in ("already_decided", "not_paused", "nothing_to_retry"):
        return plain(language, refusal.reason)
    return pick(language, (refusal.message, _CHINESE.get(refusal.reason, refusal.message)))


def of_receipt(language: Language, receipt: Receipt) -> str:
    reason = receipt.reason or ""
    if language == "zh" and receipt.code in _CHINESE and receipt.state != "cancelled":
        reason = _CHINESE[receipt.code].format(until=clock_time(receipt.until) if receipt.until else "稍后")
    return f"{say(language, receipt.state, agent=receipt.agent)} {literal(reason)}".strip()
