export const refusals = {
  needs_an_answer: "智能体会一直等下去，请直接答复它。",
  too_many: "数量已达上限，请先移除一些。{{detail}}",
  no_such_request: "没有这个请求，或它在你未加入的房间里。",
  not_paused: "这个请求没有暂停，可能已有人继续或停止了它。",
};

export const sentences = {
  "Nothing here has failed or was stopped. Post a new message instead.":
    "这里没有失败或被停止的内容，请改发一条新消息。",
  "Only an agent's turn has a reply to attach to. Upload the file, and give its id to chat_post.":
    "只有智能体的轮次才有可附加文件的回复。请先上传文件，再把它的 id 传给 chat_post。",
  "Nothing was attached. {}": "没有附加任何文件。{}",
  "A reply takes {} files. Put the rest in an archive.": "一条回复最多带 {} 个文件，其余的请打包。",
  "Only an admin can set the workspace's cap. Ask one of them.":
    "只有管理员能设置工作区的上限，请联系管理员。",
  "The turn has made {} model calls. Ask the agent to carry on.": "这一轮已调用模型 {} 次，请让智能体继续。",
  "@{} cannot be asked. {}": "无法向 @{} 提出请求。{}",
  "Others kept speaking before it could reply. Its last draft is in its steps. Try again.":
    "其他人一直在发言，它没能插上话。最后的草稿在步骤里，请重试。",
  "The request from @{} is paused, because {}. Continue it, or stop it.":
    "@{} 的请求已暂停（{}）。请继续或停止它。",
  "The owner of its computer has not allowed you to command agents there. Ask them to.":
    "它所在电脑的所有者没有允许你指挥那里的智能体，请联系对方。",
  "It was removed or taken out of the room, or the room was archived.":
    "它已被移除或移出房间，或房间已归档。",
  "Its computer stopped in the middle of the turn.": "它的电脑在这一轮中途停止了。",
  "Its computer stopped in mid-turn {} times. Check it, and try again.":
    "它的电脑已有 {} 次在中途停止，请检查后重试。",
  "The agent was moved to another computer.": "智能体被移到了另一台电脑。",
  "@{} made {} that may have changed something, and left no reply. See its steps.":
    "@{} 进行了可能有改动的操作（{}），但没有回复。请查看它的步骤。",
  "{}. What waits then goes on by itself.": "{}。之后等待中的工作会自动继续。",
  "{} The limit did not lift in {} tries. Try again later.": "{}尝试 {} 次后限制仍未解除，请稍后再试。",
  "It has hit a usage limit, so @{} took over.": "它已达到用量上限，改由 @{} 接手。",
  "@{} reset the agent.": "@{} 重置了这个智能体。",
  "Whoever asked was removed from the workspace.": "提出请求的人已被移出工作区。",
  "Its owner was removed, so it is paused. An admin can resume it.":
    "它的所有者已被移除，所以它已暂停。管理员可以恢复它。",
  "Its engine sent {} steps in one turn. Ask for less at a time.":
    "它的引擎在一轮中发送了 {} 个步骤，请每次少要求一些。",
  "@{} now runs on {}. Before, it was {}.": "@{} 现在使用 {}，之前是 {}。",
  "The server could not store what its engine sent. The server's log has the cause. Try again.":
    "服务器无法保存它的引擎发来的内容，原因见服务器日志。请重试。",
  "The message was deleted.": "消息已被删除。",
  "The workspace has reached its monthly cap.": "工作区已达到每月上限。",
  "The small model's computer is asleep.": "小模型所在的电脑正在休眠。",
  "So it starts again from the memory in force and the room's recent messages.":
    "所以它会从生效的记忆和房间最近的消息重新开始。",
  "Mention an agent, or try again.": "请提及一个智能体，或重试。",
  "No small model is set.": "还没有设置小模型。",
  "The server stopped while it was deciding.": "服务器在判断途中停止了。",
  "The small model did not answer, and will be asked again. {}": "小模型没有回应，稍后会再问一次。{}",
  "The small model's answer made no sense, so nobody was woken. {}":
    "小模型的回答无法理解，所以没有唤醒任何智能体。{}",
  "{} The room's lead took it.": "{}改由房间的主理智能体回应。",
  "No agent here could take it. Add or resume one.": "这里没有智能体能处理它，请添加或恢复一个。",
  "It is limited until {}.": "它的用量限制持续到 {}。",
  "It did not answer within {} seconds.": "它在 {} 秒内没有回应。",
  "Its computer cannot do triage. Upgrade Crewroom there.": "它的电脑无法分诊，请升级那里的 Crewroom。",
  "It did not answer within {} hours. Check that its program runs.":
    "它在 {} 小时内没有回答，请检查它的程序是否在运行。",
  "The request needs a person's go-ahead, and no person can read this room.":
    "这个请求需要有人确认才能继续，但没有人能看到这个房间。",
  "Stopped by @{}.": "由 @{} 停止。",
};
