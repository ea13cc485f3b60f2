export const refusals = {
  model_needed: "托管引擎需要一个模型，请选择服务商和模型。",
  bad_stand_in: "智能体不能做自己的替补。请另选一个，或指定一个模型。",
  bad_command: "这不是有效的命令行。{{detail}}",
  no_such_rule: "没有这条规则，它可能已被撤销。",
  no_such_code: "配对码错误、已被使用或已过期。请核对，或重新运行 crewroom computer pair。",
  bad_folder: "无法使用这个文件夹，请检查路径或另选一个。{{detail}}",
  no_such_computer: "没有这台电脑，请在电脑列表里核对名称。",
  built_in_off: "运维人员已关闭内置电脑。请配对一台电脑并选择它。",
  pods_off: "这台服务器没有启用 Pod。请联系运维人员，或另选一台电脑。",
  pod_starting: "Pod 还在启动，请稍后重试。",
  folder_shared:
    "这个文件夹里还有你不在其中的私密房间的工作。请让智能体把文件作为附件发来，或为本房间单独设置工作文件夹。",
  bad_path: "打不开这个路径，请刷新后重试。{{detail}}",
  not_yours: "你没有权限这样做。{{detail}}",
  bad_config: "无法使用这份配置，请修改后重试。{{detail}}",
  no_such_server: "这个智能体没有该 MCP 服务器，它可能已被移除。",
  server_exists: "已有同名的服务器，请修改那一个，或换个名称。{{detail}}",
  no_such_turn: "没有这一轮记录，或它在你未加入的房间里。",
  no_such_approval: "没有这项审批，或它在你未加入的房间里。",
  already_decided: "已经有人处理过了，或这一轮已经结束。",
  once_only: "没有适用于这次调用的安全规则，只能允许一次。",
  too_large: "内容太大，请缩减后重试。{{detail}}",
  denied: "这次调用被拒绝了。{{detail}}",
};

export const sentences = {
  "This would run on {}, whose agents you may not command. Ask {} to allow it.":
    "这会在 {} 上运行，而你无权指挥那里的智能体。请让 {} 允许。",
  "The pod is not answering. The Computers page shows how it stands.":
    "Pod 没有响应。可在“电脑”页面查看它的状态。",
  "The computer is not answering. Check that `{}` is running on it.":
    "电脑没有响应。请检查上面是否在运行 `{}`。",
  "The built-in computer keeps its name.": "内置电脑不能改名。",
  "The built-in computer cannot be revoked. Limit who may use it instead.":
    "内置电脑不能吊销，但可以限制谁能使用它。",
  "Another computer is called {}. Pick another name.": "已有一台电脑叫 {}，请换个名称。",
  "@{} is an agent, and may do what its owner may.": "@{} 是智能体，它的权限与所有者相同。",
  "{} was revoked. Pick another computer, or pair it again.": "{} 已被吊销。请另选一台电脑，或重新配对。",
  "Only {} can do that on {}.": "只有 {} 能在 {} 上这样做。",
  "A server's command runs unasked, so only {} can set one or switch it on, on this computer. Ask them, use a server with an address, or move the agent to a computer of yours.":
    "服务器的命令会不经询问直接运行，所以在这台电脑上只有 {} 能设置或开启它。请联系对方、改用带地址的服务器，或把智能体移到你自己的电脑。",
  "A command of your own runs unasked, so only the computer's owner can set one. Ask them, or use one of: {}.":
    "自定义命令会不经询问直接运行，所以只有电脑的所有者能设置。请联系对方，或使用以下之一：{}。",
  "Only {} or an admin can do that to this pod.": "只有 {} 或管理员能对这个 Pod 这样做。",
  "{} is for @{} alone. Pick another computer.": "{} 仅供 @{} 使用，请另选一台电脑。",
  "You may not put agents on {}, or change how they work there. Ask {} to allow it, or pick another computer.":
    "你无权把智能体放到 {} 上，或修改它们在那里的工作方式。请让 {} 允许，或另选一台电脑。",
  "This token acts only during its agent's turn, and that turn has ended.":
    "这个令牌只在智能体的那一轮中有效，而那一轮已经结束。",
  "@{} has no conversation here yet. Ask it something.": "@{} 在这里还没有对话，先问它点什么吧。",
  "@{} is working here. Stop its turn, or wait for it to end.":
    "@{} 正在这里工作。请停止它的这一轮，或等它结束。",
  "@{} has not worked here on a computer yet. Ask it something.":
    "@{} 还没有在电脑上为这里工作过，先问它点什么吧。",
  "These files are on {}, whose agents you may not command. Ask {} to allow it.":
    "这些文件在 {} 上，而你无权指挥那里的智能体。请让 {} 允许。",
  "That names no server. {}": "里面没有任何服务器。{}",
  "That is not JSON{}. {}": "这不是 JSON{}。{}",
  "“{}” has no settings. {}": "“{}”没有任何设置。{}",
  "“{}” uses the older SSE transport. {}": "“{}”使用的是旧的 SSE 传输方式。{}",
  "“{}” sets {}, which Crewroom does not have. Remove it.": "“{}”设置了 {}，而 Crewroom 不支持它。请删除。",
  "In “{}”, {}": "在“{}”中，{}",
  "Give “{}” either a command, with args and env, or a url, with headers.":
    "请为“{}”提供 command（可带 args 和 env）或 url（可带 headers），二者选一。",
  "@{} is your own program. Set up its MCP servers there.":
    "@{} 是你自己的程序，请在那里设置它的 MCP 服务器。",
  "No value is stored for {}. Type it.": "{} 还没有保存过值，请输入。",
  "Stored headers are not sent to a new address. Type them again.":
    "已保存的请求头不会发往新地址，请重新输入。",
  "A server's settings may hold {} bytes. Shorten them.": "一个服务器的设置最多 {} 字节，请缩短。",
  "@{} has a server “{}”. Change that one, or pick another name.":
    "@{} 已有名为“{}”的服务器。请修改那一个，或换个名称。",
  "An agent can have {} MCP servers. Remove one first.": "一个智能体最多有 {} 个 MCP 服务器，请先移除一个。",
  "Nobody confirmed the code in time. Pair again for a new one.": "没有人及时确认配对码，请重新配对。",
  "This workspace has all the pods that it may ({}). Delete one on the Computers page, or ask the operator for more.":
    "这个工作区的 Pod 已达上限（{} 个）。请在“电脑”页面删除一个，或向运维人员申请更多。",
  "@{} is a person, not an agent.": "@{} 是成员，不是智能体。",
  "Only its owner, @{}, or an admin can change @{}.": "只有所有者 @{} 或管理员能修改 @{}。",
  "That is not a model's name. Leave it empty for the engine's own choice.":
    "这不是模型名称。留空则由引擎自己选择。",
  "@{} cannot become external: its owner's program could then read what others told it in private. Create another agent.":
    "@{} 不能改为外部智能体，否则所有者的程序就能读到别人私下对它说的话。请另建一个智能体。",
  "That is not a command line: {}.": "这不是有效的命令行：{}。",
  "The server is restarting. Make this call again.": "服务器正在重启，请重试。",
  "{} is not a pod. Pick one from the list of computers.": "{} 不是 Pod，请从电脑列表中选择。",
  "The pod needs {} as it is. Pick another name.": "Pod 需要 {} 保持原样，请换个名称。",
  "A pod has at most {} variables. Remove one.": "一个 Pod 最多有 {} 个变量，请移除一个。",
  "@{} runs in this pod. Move or remove the agent first.": "@{} 在这个 Pod 中运行，请先移走或移除该智能体。",
  "@{} denied this. {}": "@{} 拒绝了。{}",
  "This needs a person's approval, and there is no person in this room. Ask in one that has.":
    "这需要成员批准，但这个房间里没有成员。请到有成员的房间里提出。",
  'It should look like {"mcpServers": {"NAME": {"command": "npx", "args": ["…"]}}}.':
    '格式应如 {"mcpServers": {"NAME": {"command": "npx", "args": ["…"]}}}。',
  "Use its streamable HTTP address, which often ends in /mcp.":
    "请使用它的 Streamable HTTP 地址，通常以 /mcp 结尾。",
  "must start with a letter, and hold only a-z, digits and single hyphens":
    "须以字母开头，且只含 a-z、数字和单个连字符",
  "would make its tools look like Crewroom's own. Pick another":
    "会让它的工具看起来像 Crewroom 自带的，请换一个",
  // biome-ignore-start lint/suspicious/noTemplateCurlyInString: the sentence is about such a placeholder
  "holds a ${…} placeholder, which is not filled in. Write the value itself":
    "含有 ${…} 占位符，它不会被替换。请直接写出值",
  // biome-ignore-end lint/suspicious/noTemplateCurlyInString: see above
  "holds a NUL or a broken Unicode character": "含有 NUL 或损坏的 Unicode 字符",
  "must be an http:// or https:// address": "须为 http:// 或 https:// 地址",
  "must hold no user or password. Put them in an Authorization header":
    "不能含有用户名或密码，请放在 Authorization 请求头中",
  "must be one line of ASCII": "须为一行 ASCII 字符",
  "It gave no answer in time.": "它没有及时响应。",
  "The service account in {} cannot be read ({}).": "无法读取 {} 中的服务账号（{}）。",
  "Exit code {}. {}": "退出码 {}。{}",
};
