"""A notification's words. They are chosen here, since no page may be open where it arrives."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime

from markdown_it import MarkdownIt

from crewroom.attention.inbox import InboxItem
from crewroom.notifications.shapes import Language

MOST_READ = 2_000

# This runs on the event loop, where a wide table or deep brackets would take too long.
_MARKDOWN = MarkdownIt("js-default", {"maxNesting": 10}).disable("table")
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f]")

_PHRASES = {
    "in_room": {"en": "{who} in {room}", "zh": "{who}（{room}）"},
    "in_thread": {"en": "{who} replied in {room}", "zh": "{who} 在 {room} 中回复"},
    "with_count": {"en": "{title} · {count} new", "zh": "{title} · {count} 条新消息"},
    "files": {"en": "Attached: {names}", "zh": "附件：{names}"},
    "conversations": {"en": "New messages in {count} conversations", "zh": "{count} 个对话有新消息"},
    "items": {"en": "{count} things need you", "zh": "有 {count} 件事等你处理"},
    "a_message": {"en": "You have a new message", "zh": "你有新消息"},
    "an_item": {"en": "Something needs you", "zh": "有事等你处理"},
    "test": {"en": "Notifications work on this device.", "zh": "这台设备可以收到通知。"},
}

# An item brings its English title with it. These take its `values`, and its member's name as `who`.
_TITLES_IN_CHINESE = {
    "approval": "{who} 请求你批准",
    "paused": "{who} 的请求已暂停",
    "question": "{who} 有问题要问你",
    "failed": "你的请求未能得到回答",
    "memory": "{who} 提议记住一条内容",
    "cap": "已达到每月上限，工作在等待",
    "asleep": "有电脑在休眠，工作在等待",
    "pod_stuck": "{who} 的 Pod 无法启动，工作在等待",
    "computer_revoked": "{who} 没有可用的电脑",
    "agent_paused": "{who} 已暂停，工作在等待",
    "document_conflict": "{who} 对 {name} 的改动未能保存",
    "task_question": "{who} 对 {name} 有疑问",
    "task_mention": "{who} 在 {name} 中提到了你",
    "delivery": "{who} 交付了 {name}",
    "task_halted": "{name} 已中止",
    "task_waiting": "{name} 无法开始",
    "plan": "{who} 提出了一个计划",
    "branch_behind": "{name} 的 {branch} 分支无法跟进团队的改动",
    "push_failed": "{name} 的 {branch} 分支推送失败",
    "reminder": "日程提醒：{title}",
    "invitation": "{who} 邀请你参加“{title}”",
    "agenda_confirm": "{who} 希望以你的名义运行“{title}”",
    "agenda_failed": "“{title}”未能运行",
    "mail_draft": "{who} 写给 {to} 的邮件等你批准",
    "mail_failed": "{who} 的邮件还没有发出",
    "mail_over_budget": "{who} 收到的邮件超出了预算",
    "mail_skipped": "发给 {who} 的一封邮件未能收取",
    "imap_failing": "{who} 无法从 {address} 收信",
    "applicant": "{name} 申请加入",
    "task_nudge": "{name} 需要跟进",
}


def speaker(language: Language) -> Callable[..., str]:
    return lambda phrase, **values: _PHRASES[phrase][language].format(**values)


def title_of(item: InboxItem, names: dict[str, str], language: Language) -> str:
    who = names.get(item.member or "", "")
    if language == "zh" and item.kind in _TITLES_IN_CHINESE:
        return _TITLES_IN_CHINESE[item.kind].format_map(defaultdict(str, item.values, who=who))
    return item.title.replace(f"@{item.member} ", f"{who} ", 1) if who else item.title


def body_of(item: InboxItem, title: str, language: Language) -> str:
    if item.approval:
        return item.approval.title
    values = item.values
    lines = [*dict.fromkeys([values.get("title"), values.get("subject"), plain(item.text)])]
    if language == "en":
        lines.append(item.reason)
    elif item.kind in ("reminder", "invitation"):
        # The English title has the time in it.
        start = datetime.fromisoformat(values["start"])
        clock = "" if "all_day" in values else f" {start:%H:%M}（UTC{start:%z}）"
        lines.insert(0, f"{start.month}月{start.day}日{clock}")
    return "\n".join(line for line in lines if line and line not in title)


def plain(markdown: str) -> str:
    blocks = _MARKDOWN.parse(markdown[:MOST_READ])
    lines = [
        "".join("\n" if part.type.endswith("break") else part.content for part in block.children or [block])
        for block in blocks
    ]
    return "\n".join(filter(None, map(str.strip, lines)))


def fitted(text: str, most_characters: int) -> str:
    """In JSON each character then takes at most 4 bytes, whatever its script."""
    text = _CONTROLS.sub(" ", text).strip()
    return text if len(text) <= most_characters else f"{text[: most_characters - 1]}…"
