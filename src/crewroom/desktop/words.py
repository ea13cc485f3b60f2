"""What the app says outside the web app's pages, in English and Chinese."""

from crewroom.desktop.preferences import Language

WORDS: dict[str, tuple[str, str]] = {
    "open": ("Open Crewroom", "打开 Crewroom"),
    "needs_me": ("Needs me", "待我处理"),
    "settings": ("Desktop settings", "桌面应用设置"),
    "start_at_login": ("Start at login", "登录时启动"),
    "change_server": ("Change server…", "更换服务器…"),
    "reload": ("Reload", "重新加载"),
    "quit": ("Quit", "退出"),
    "quit_and_stop": ("Quit and stop the agents", "退出并停止智能体"),
    "urgent": ("Crewroom: {count} waiting for you", "Crewroom：{count} 项等你处理"),
    "unread": ("Crewroom: unread messages", "Crewroom：有未读消息"),
    "in_tray": ("Crewroom is still running", "Crewroom 仍在运行"),
    "in_tray_hint": ("Its icon in the tray opens it again, or quits.", "可通过托盘图标重新打开或退出。"),
    "newer": ("Crewroom {version} is available", "Crewroom {version} 已发布"),
    "newer_hint": ("This app is {version}.", "当前应用的版本是 {version}。"),
    "saved": ("Saved {name}", "已保存 {name}"),
    "not_saved": ("Could not save {name}", "无法保存 {name}"),
    "not_at_login": ("Could not change starting at login", "无法更改登录时启动的设置"),
    "show": ("Open", "打开"),
    "undo": ("Undo", "撤销"),
    "cut": ("Cut", "剪切"),
    "copy": ("Copy", "复制"),
    "paste": ("Paste", "粘贴"),
    "select_all": ("Select all", "全选"),
    "copy_link": ("Copy link", "复制链接"),
    "copy_image": ("Copy image", "复制图片"),
    "save_image": ("Save image", "保存图片"),
    "back": ("← Back to Crewroom", "← 返回 Crewroom"),
    "signing_in_at": ("Signing in at {origin}", "正在 {origin} 登录"),
    "choose": ("Where is your Crewroom?", "你的 Crewroom 在哪里？"),
    "here": ("On this computer", "在这台电脑上"),
    "here_hint": ("The app runs it for you, with its data in {home}.", "由本应用运行，数据保存在 {home}。"),
    "use_here": ("Use this computer", "使用这台电脑"),
    "elsewhere": ("On a server", "在服务器上"),
    "elsewhere_hint": (
        "Type its address, or paste an invitation or a sign-in link.",
        "输入服务器地址，或粘贴邀请链接、登录链接。",
    ),
    "connect": ("Connect", "连接"),
    "cancel": ("Cancel", "取消"),
    "not_an_address": (
        "That is not a web address. Write it like https://crew.example.com.",
        "这不是网址。请写成 https://crew.example.com 这样的形式。",
    ),
    "leaving_stops": (
        "Moving to a server stops the Crewroom on this computer, and its agents.",
        "切换到服务器后，这台电脑上的 Crewroom 及其智能体会停止。",
    ),
    "starting": ("Starting Crewroom…", "正在启动 Crewroom…"),
    "starting_hint": (
        "The first start fetches the database, which can take a minute.",
        "首次启动需要下载数据库，可能要等一分钟。",
    ),
    "connecting": ("Connecting…", "正在连接…"),
    "unreachable": ("Cannot reach {server}", "无法连接到 {server}"),
    "unreachable_hint": (
        "Check your network, and that the server is running. The app keeps trying.",
        "请检查网络，并确认服务器正在运行。应用会持续重试。",
    ),
    "not_running": ("Crewroom is not running", "Crewroom 未在运行"),
    "not_running_hint": (
        "It has stopped, or could not start. Your data is still in {home}.",
        "它已停止或未能启动。你的数据仍保存在 {home}。",
    ),
    "crashed": ("The page has crashed", "页面已崩溃"),
    "crashed_hint": ("Your messages and drafts are kept.", "你的消息和草稿都还在。"),
    "retry": ("Try again", "重试"),
    "start": ("Start it", "启动"),
}


class Words:
    def __init__(self, language: Language) -> None:
        self.language = language

    def __call__(self, key: str, /, **values: object) -> str:
        english, chinese = WORDS[key]
        return (chinese if self.language == "zh" else english).format(**values)
