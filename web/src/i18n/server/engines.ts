export const sentences = {
  "Trust this thread and try again, or give the agent another engine.":
    "请信任此会话后重试，或为智能体换一个引擎。",
  "{} reads files unasked, so it may not work on a stranger's mail. {}":
    "{} 读取文件前不会询问，因此不能处理陌生人的邮件。{}",
  "Install it, or correct the agent's command.": "请安装它，或更正智能体的命令。",
  "{} was not found on this computer. {}": "这台电脑上找不到 {}。{}",
  "Sign in with it in a terminal there, or name its key's variable in {}.":
    "请在那台电脑的终端里登录它，或在 {} 中指定其密钥的变量名。",
  "{} is not signed in on this computer. {}": "{} 在这台电脑上未登录。{}",
  "Install its command-line agent, from cursor.com/cli.": "请从 cursor.com/cli 安装它的命令行智能体。",
  "Cursor is not installed on this computer. {}": "这台电脑上没有安装 Cursor。{}",
  "Restart the conversation instead, or leave the agent to shorten it by itself.":
    "请改为重新开始对话，或让智能体自己缩短它。",
  "{} cannot be told to compact. {}": "无法让 {} 压缩对话。{}",
  "Give the agent a model that it offers, or none for its default.":
    "请为智能体选择它提供的模型，或留空以使用默认模型。",
  "None of Gemini CLI, OpenCode and Cursor is installed on this computer. Install one, or give the agent the command of another ACP agent.":
    "这台电脑上没有安装 Gemini CLI、OpenCode 或 Cursor。请安装一个，或为智能体填写其他 ACP 智能体的命令。",
  "It holds a null character": "它含有空字符",
  "The agent's command cannot be split into words. {}. Correct the command.":
    "无法解析智能体的命令：{}。请更正命令。",
  "This ACP agent takes only servers with a command.": "这个 ACP 智能体只支持以命令启动的服务器。",
  "Check that the agent's command starts it in ACP mode, as `gemini --acp` does.":
    "请检查智能体的命令是否以 ACP 模式启动它，如 `gemini --acp`。",
  "{} does not speak version {} of the protocol. {}": "{} 不支持第 {} 版协议。{}",
  "The model call failed.": "模型调用失败。",
  "Crewroom could not read this call's arguments.": "Crewroom 无法读取这次调用的参数。",
  "Claude Code reports it as {}. Test it to see why.":
    "Claude Code 报告它的状态为 {}。测试一下就能看到原因。",
  "Claude Code reports it as {}.": "Claude Code 报告它的状态为 {}。",
  "The compaction failed.": "压缩失败。",
  "Close it there, or restart the conversation here.": "请在那边关闭它，或在这里重新开始对话。",
  "This conversation is open in another Codex. {}": "这段对话已在另一个 Codex 中打开。{}",
  "Widen the sandbox for this turn: {}": "为这一轮放宽沙箱：{}",
  'Set `cli_auth_credentials_store = "file"` in {}, then run `{}`.':
    '请在 {} 中设置 `cli_auth_credentials_store = "file"`，然后运行 `{}`。',
  "Codex cannot reach the keyring from the sandbox. {}": "Codex 在沙箱中无法访问钥匙串。{}",
  "Codex's own config.toml has a server of this name, and would mix the two. Use another name.":
    "Codex 自己的 config.toml 里有同名的服务器，两者会混在一起。请换个名称。",
  "Codex reports: {}": "Codex 报告：{}",
  "Codex lists no small model for this login. Name the one to use.":
    "Codex 没有为这个账号列出小模型，请指定要用的模型。",
  "Codex's provider takes its key from {}. Set it, then start Crewroom again.":
    "Codex 的服务商从 {} 读取密钥。请设置它，然后重新启动 Crewroom。",
  "The model call failed. {}": "模型调用失败。{}",
  "The conversation is too long to send. Restart the agent's conversation.":
    "对话太长，无法发送。请重新开始智能体的对话。",
  "The computer lost its connection to the server during a model call.":
    "电脑在调用模型时与服务器断开了连接。",
  "The computer could not reach the server for a minute. Ask again.":
    "电脑有一分钟连不上服务器，请再问一次。",
  "{} The call is repeated when the server is back.": "{}服务器恢复后会重新调用。",
  "{} Ask again.": "{}请再问一次。",
  "The connection to the server was lost. Check whether the call took effect.":
    "与服务器的连接断开了，请检查这次调用是否已生效。",
  "The server cannot be reached, so nothing was done.": "连不上服务器，没有执行任何操作。",
  "The server refused a model call with HTTP {}. Ask again.": "服务器拒绝了模型调用（HTTP {}），请再问一次。",
  "The model reached its limit of output tokens.": "模型达到了输出 Token 的上限。",
  "{} Ask for less at once.": "{}请每次少要求一些。",
  "Earlier steps were compacted into notes for the model.": "较早的步骤已压缩成供模型使用的笔记。",
  "Install it with `npm install -g {}`.": "请用 `npm install -g {}` 安装。",
  "{} is not installed on this computer. {}": "这台电脑上没有安装 {}。{}",
  "Run `{}` in a terminal there.": "请在那台电脑的终端里运行 `{}`。",
  "Try again; if it repeats, update it and check that `{}` works in a terminal.":
    "请重试；如果反复出现，请更新它，并检查 `{}` 在终端里能否正常运行。",
  "Correct its key, or run `{}` on its computer.": "请更正它的密钥，或在它的电脑上运行 `{}`。",
  "Add credit to its account or raise that account's cap, then try again.":
    "请为它的账户充值或调高账户上限，然后重试。",
  "Check its computer's network and proxy settings, then try again.":
    "请检查它的电脑的网络和代理设置，然后重试。",
  "Check which model is set, then try again.": "请检查设置的模型，然后重试。",
  "The sandbox does not reach there, so nobody was asked. {}": "沙箱无法访问那里，所以没有询问任何人。{}",
  "Outside the sandbox: {}": "在沙箱之外：{}",
  "It ran, but its result could not be saved: {}.": "它已运行，但结果无法保存：{}。",
  "There is no folder at {}. Check the path, or pick another.": "{} 处没有文件夹。请检查路径，或另选一个。",
  "{} cannot be opened: {}. Pick another folder.": "打不开 {}：{}。请另选一个文件夹。",
  "{} is not a path on this computer. Pick another folder.": "{} 不是这台电脑上的路径，请另选一个文件夹。",
  "{} is a file. Pick the folder that holds it.": "{} 是文件，请选择它所在的文件夹。",
  "Crewroom may not open {}. Change its permissions, or pick another folder.":
    "Crewroom 无权打开 {}。请修改它的权限，或另选一个文件夹。",
  "The name of {} is not UTF-8. Rename it, or pick another folder.":
    "{} 的名称不是 UTF-8。请重命名，或另选一个文件夹。",
  "{} is now a link into Crewroom's home. Remove it, or pick another folder.":
    "{} 现在是指向 Crewroom 主目录的链接。请删除它，或另选一个文件夹。",
  "{} cannot be read: {}. Pick another folder.": "无法读取 {}：{}。请另选一个文件夹。",
  "It broke on the computer: {}. Try again.": "它在电脑上出错了：{}。请重试。",
  "Its parent's turn has left this computer.": "它上级的那一轮已离开这台电脑。",
  "The small model did not answer in time.": "小模型没有及时回应。",
  "The small model went on and on, so it was stopped.": "小模型说个不停，已被停止。",
  "The call broke on this computer: {}.": "调用在这台电脑上出错了：{}。",
  "It has stopped.": "它已停止。",
  "Check its Authorization header. Signing in with OAuth is not supported.":
    "请检查它的 Authorization 请求头。不支持通过 OAuth 登录。",
  "Check that the address is its streamable HTTP one, which often ends in /mcp.":
    "请确认这是它的 Streamable HTTP 地址，通常以 /mcp 结尾。",
  "It no longer knows this session.": "它已不认得这个会话。",
  "It did not answer within {} s.": "它在 {} 秒内没有响应。",
  "It did not start within {} s. If it was still downloading, try again.":
    "它在 {} 秒内没有启动。如果它还在下载，请重试。",
  "Its answer was not valid MCP.": "它的回答不是有效的 MCP。",
  "It could not be reached from its computer: {}.": "从它的电脑连不上它：{}。",
  "It sent more than {} MB, or lines without end, for one answer.":
    "它在一次回答中发送了超过 {} MB 的内容，或没完没了的行。",
  "Its command could not be run. Check that it is installed on the agent's computer.":
    "无法运行它的命令，请检查智能体的电脑上是否已安装。",
  "It exited with code {}.": "它已退出，退出码 {}。",
  "It closed its output.": "它关闭了输出。",
  "It stopped as soon as it had started.": "它刚启动就停止了。",
  "Crewroom's sandbox needs Linux, so shell commands count as dangerous on this computer.":
    "Crewroom 的沙箱需要 Linux，所以在这台电脑上 Shell 命令都算危险操作。",
  "The turn ended before this gave a result.": "这一轮在它给出结果之前就结束了。",
  "Send your message again.": "请重新发送你的消息。",
  "The engine went silent for too long and was stopped. {}": "引擎沉默太久，已被停止。{}",
  "The engine's output had no end, so it was stopped. {}": "引擎的输出没完没了，已被停止。{}",
  "The engine stopped without an answer. {}": "引擎没有给出回答就停止了。{}",
  "The turn broke on this computer: {}. {}": "这一轮在这台电脑上出错了：{}。{}",
  "The turn reached its limit of {} steps. Ask the agent to carry on.":
    "这一轮达到了 {} 个步骤的上限，请让智能体继续。",
  "The turn is no longer running on its computer.": "这一轮已不在它的电脑上运行。",
  "The working folder is gone. A task's worktree is removed some time after the task closes.":
    "工作文件夹不见了。任务关闭一段时间后，它的工作树会被删除。",
  "{}: {}. List its folder again.": "{}：{}。请重新打开它所在的文件夹。",
  "The engine no longer has this conversation, so it starts a new one from the room's recent messages.":
    "引擎已没有这段对话，所以会根据房间最近的消息开始一段新的。",
  "This room's working folder is unusable. {}": "这个房间的工作文件夹无法使用。{}",
  "The check {}.\n{}": "检查中断了：{}。\n{}",
  "{} cannot use the model `{}`. It said: “{}”": "{} 无法使用模型 `{}`。它说：“{}”。",
  "{}'s key or login was refused.{} {}": "{} 的密钥或登录被拒绝。{}{}",
  "{} has no credit left.{} {}": "{} 的余额已用完。{}{}",
  "{} could not reach its model.{} {}": "{} 连不上它的模型。{}{}",
  "{} got an error from its model.{} {}": "{} 的模型返回了错误。{}{}",
  "{} has hit a usage limit.{}": "{} 已达到用量上限。{}",
  "The engine could not connect to Crewroom's MCP address. The next turn tries again.\n{}":
    "引擎连不上 Crewroom 的 MCP 地址，下一轮会再试。\n{}",
  "It said: “{}”": "它说：“{}”。",
  "It answered HTTP {}. {}": "它返回了 HTTP {}。{}",
  "bubblewrap is not installed. Install it with the system's package manager, then restart.":
    "没有安装 bubblewrap。请用系统的包管理器安装，然后重启。",
  "bubblewrap did not start within {} seconds. Restart Crewroom to try again.":
    "bubblewrap 在 {} 秒内没有启动。请重启 Crewroom 再试。",
  "bubblewrap cannot run here ({}). It needs unprivileged user namespaces: install the system's own bubblewrap package, or allow them, then restart.":
    "bubblewrap 无法在这里运行（{}）。它需要非特权用户命名空间：请安装系统自带的 bubblewrap 软件包或允许使用它们，然后重启。",
};
