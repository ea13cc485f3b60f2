export const refusals = {
  no_such_finding: "这条评论已不存在。",
  already_sent: "这条评论已进入记录，不能再删除。",
  no_such_plan: "没有这个计划，或它在你未加入的房间里。",
  newer_revision: "这个计划又有了新的提案，请先查看。",
  project_busy: "项目里还有未完成的任务，请先完成或取消它们。{{detail}}",
  no_weights: "至少要有一项权重大于 0。",
  is_a_subagent: "这是一个子智能体，由它的上级指挥。请在上级那一轮的步骤里停止或继续它。",
  no_such_subagent: "这里没有这个子智能体。",
  subagents_off: "这个工作区已关闭子智能体。",
  no_such_task: "没有这个任务，或它是私密的。请查看看板。",
  already_claimed: "@{{member}} 已经在处理这个任务。",
  blocked: "它依赖的任务尚未关闭，还不能开始。",
  not_open: "任务当前的状态不允许这样做。请先退回或重新打开它。",
  not_closed: "这个任务没有关闭，无需重新打开。",
  not_delivered: "这个任务现在没有等待验收的交付。",
  own_delivery: "交付必须由作者以外的人验收。",
  too_late: "任务的内容已不能再修改。",
  dependency_cycle: "这些任务会互相等待，请移除一个依赖。{{detail}}",
};

export const sentences = {
  "The computer that has {} is asleep. Try when it is back.": "{} 所在的电脑正在休眠，请等它恢复后再试。",
  "Only an agent's turn has subagents. Ask an agent to work in parallel.":
    "只有智能体的轮次才有子智能体。请让智能体并行工作。",
  "Only an agent's turn can wait for its subagents. See subagent_list.":
    "只有智能体的轮次才能等待子智能体。参见 subagent_list。",
  "Another configuration is being applied. Try again in a moment.": "正在应用另一份配置，请稍后再试。",
  "This request is @{}'s. Only they respond to it here.": "这是 @{} 的请求，只能由本人在这里回应。",
  "Only a person, or the plan's author in chat, can change a plan.":
    "只有成员，或计划的作者在聊天中，才能修改计划。",
  "Only its author can remove a remark.": "只有作者能删除这条意见。",
  "@{} is not allowed to use the computer with {}.": "@{} 无权使用 {} 所在的电脑。",
  "The owner of the computer that has {} has not allowed you to use it.":
    "{} 所在电脑的所有者没有允许你使用它。",
  "text: with a decision, it holds at most {} characters.": "text：附带决定时最多 {} 个字符。",
  "The message that asked for this has been deleted, so plan nothing.":
    "提出这件事的消息已被删除，不必再做计划。",
  "A mail thread cannot be bound to a project. Make a task of it instead.":
    "邮件会话不能绑定项目，请改为据此创建任务。",
  "Say in `text` what the crew is to do.": "请在 `text` 中说明要团队做什么。",
  "Give the answer in `text`.": "请在 `text` 中给出回答。",
  "@{} is not in that private room. Ask it without a place.": "@{} 不在那个私密房间里，请不指定位置再问它。",
  "Another project has that name. Pick another.": "已有项目叫这个名字，请换一个。",
  "Only a person, or whoever sent {}, can answer this.": "只有成员或发出 {} 的一方能回答。",
  "{} is part of a plan, which a person approves.": "{} 属于一个计划，需要由成员批准。",
  "In a project, a person or the reviewer's approval accepts a delivery.":
    "在项目中，交付要由成员验收，或经评审通过。",
  "{} has been accepted. Only a person can undo that.": "{} 已被验收，只有成员能撤销。",
  "Only a person can add to a plan that has been approved.": "只有成员能向已批准的计划添加任务。",
  "Only its parent's turn or a person can direct a subagent.": "只有上级的轮次或成员能指挥子智能体。",
  "An agent can only cancel a task of its own that nobody has started.":
    "智能体只能取消自己创建且还没人开始的任务。",
  "The task is private, and not for @{}.": "这个任务是私密的，@{} 无权查看。",
  "Subtasks go at most {} deep. Pick a task further up.": "子任务最多 {} 层，请选一个更上层的任务。",
  "There is no such project. Check the list of projects for its name.":
    "没有这个项目，请在项目列表中核对名称。",
  "{} has passed its last check and is landing. It is too late.": "{} 已通过最后的检查，正在合入，来不及了。",
  "@{} has {}. A person can take it over, which stops that work.":
    "@{} 正在处理 {}。成员可以接手，这会停止当前的工作。",
  "{} waits for a person.": "{} 在等待成员处理。",
  "An earlier entry has the same {}. Join the two, or rename one.":
    "前面的条目有相同的 {}。请合并两者，或给其中一个改名。",
  "The board holds {} tasks that are not closed. Close some.": "看板上已有 {} 个未关闭的任务，请关闭一些。",
  "One request can make at most {} tasks.": "一个请求最多创建 {} 个任务。",
  "Not posted, since no agent would wake. {} Name one in `agent`.":
    "未发送，因为不会唤醒任何智能体。{}请在 `agent` 中指定一个。",
  "That request is in another room. Leave `room` out.": "那个请求在另一个房间，请去掉 `room`。",
  "That plan is in another room. Propose it again there.": "那个计划在另一个房间，请在那里重新提出。",
  "#{} is not bound to {}. Give the project or the place, not both.":
    "#{} 没有绑定 {}。项目和位置只能指定一个。",
  "None of your rooms is bound to {}. Ask a person to bind one.": "你的房间都没有绑定 {}，请让成员绑定一个。",
  "There is no agent that you may ask. A person can add one on the Agents page.":
    "没有你可以请求的智能体，成员可以在“智能体”页面添加。",
  "No such {} waits: someone may have settled it. Call crew_status to see what does. To say anything else, call crew_ask with `follow_up`.":
    "没有这样的 {} 在等待，可能已有人处理。用 crew_status 查看还有什么；要说别的，请带 `follow_up` 调用 crew_ask。",
  "Several wait. Give one of these as `need`: {}.": "有多项在等待，请在 `need` 中指定其中之一：{}。",
  "Give the approval's `id` as `need`, from crew_wait's `needs`.":
    "请把 crew_wait 的 `needs` 中该审批的 `id` 作为 `need`。",
  "You have {} waits open. Let one end first.": "你已有 {} 个等待在进行，请先等一个结束。",
  "These would wait for each other for ever: {}. Remove one dependency.":
    "这些任务会永远互相等待：{}。请移除一个依赖。",
  "{} cannot be part of itself, or of its own subtask.": "{} 不能成为自己或其子任务的一部分。",
  "{} is assigned to @{}. Ask a person to change that.": "{} 已指派给 @{}，请让成员来更改。",
  "You hold {} tasks, all that you may. Deliver one first.": "你已持有 {} 个任务，达到上限。请先交付一个。",
  "You hold no live claim on {}: it has lapsed or ended, or the receipt is not its own.":
    "你对 {} 没有有效的认领：它已失效或结束，或凭据不对。",
  "{} has been delivered again since. Look at that first.": "{} 之后又交付了一次，请先查看。",
  "{} changes no code. Send it back, or accept it with `without_change`.":
    "{} 没有改动代码。请退回，或用 `without_change` 验收。",
  "{} is not halted. Someone may have taken it up already.": "{} 没有中止，可能已有人继续了它。",
  "That turn has no such node. List its steps with graph_steps.":
    "那一轮没有这个节点，请用 graph_steps 列出它的步骤。",
  "Several tasks have the key `{}`. Give each its own.": "多个任务使用了键 `{}`，请各用各的。",
  "`{}` depends on `{}`, which is no task's key. The keys are {}.":
    "`{}` 依赖 `{}`，但没有任务使用这个键。现有的键：{}。",
  "Say where the plan is shown: give a `room`, or the `message` that asks.":
    "请说明计划显示在哪里：提供 `room`，或提出请求的 `message`。",
  "{} of this plan has been sent. Change its tasks one by one.": "这个计划中的 {} 已发出，请逐个修改任务。",
  "Work on {} has begun, so its project is fixed. Make a new task.":
    "{} 已经开工，不能再换项目。请新建任务。",
  "A plan holds at most {} tasks.": "一个计划最多有 {} 个任务。",
  "This plan has been rejected. Ask for a new one.": "这个计划已被拒绝，请另要一个。",
  "This plan has been {} already.": "这个计划已有结果：{}。",
  "{} has tasks ({}) that are {}": "{} 还有任务（{}）{}",
  "A workspace holds {} projects. Archive one.": "一个工作区最多有 {} 个项目，请归档一个。",
  "{} has no git remote to publish to. Add one first.": "{} 没有可供发布的 git 远程仓库，请先添加。",
  "{} is in no project, so it has no worktree.": "{} 不属于任何项目，所以没有工作树。",
  "{} is closed, so it has no worktree. Reopen it for one.": "{} 已关闭，没有工作树。重新打开后才会有。",
  "Claim {} first, with dispatch_claim.": "请先用 dispatch_claim 认领 {}。",
  "{} has no such delivery.": "{} 没有这次交付。",
  "You were not asked to review {}. Comment on it instead.": "你没有被邀请评审 {}，请改为发表评论。",
  "This review of {} is over.": "{} 的这次评审已结束。",
  "A delivery takes at most {} remarks. Send it back.": "一次交付最多有 {} 条意见，请把它退回。",
  "That is a task's room. Change the task's project instead.": "那是任务的房间，请改为修改任务的项目。",
  "No model is open to subagents. Do the work yourself, or ask an admin to list one in Settings.":
    "没有可供子智能体使用的模型。请自己完成，或让管理员在设置中添加。",
  "{} is closed to subagents. Pick another from subagent_providers.":
    "{} 不对子智能体开放，请从 subagent_providers 中另选一个。",
  "{} is owned by {}. {}.": "{} 归 {} 所有。{}。",
  "Only an implementer owns files. Set `role`, or leave `files` out.":
    "只有实现者能占有文件。请设置 `role`，或去掉 `files`。",
  "Its parent's turn has ended. Ask @{} to continue it.": "它上级的那一轮已结束，请让 @{} 继续它。",
  "{} has not ended. Use subagent_send or subagent_wait.":
    "{} 还没有结束，请用 subagent_send 或 subagent_wait。",
  "{} is done. Say in `text` what else it should do.": "{} 已完成，请在 `text` 中说明还要它做什么。",
  "Give a `turn` or a `room`.": "请提供 `turn` 或 `room`。",
  "{} has ended. Use subagent_continue.": "{} 已结束，请用 subagent_continue。",
  "{} is in a plan that waits. Use plan_propose with `replaces`.":
    "{} 属于一个待批准的计划，请带 `replaces` 使用 plan_propose。",
  "You cannot change what you were asked to do. Use dispatch_ask.":
    "你不能修改交给你的要求，请用 dispatch_ask。",
  "{} has a delivery. Accept that, or cancel the task.": "{} 已有交付。请验收它，或取消任务。",
  "{} is private, and not everyone in that room may see it.": "{} 是私密的，那个房间里并非所有人都能看到它。",
  "Send it back or reopen it first.": "请先退回或重新打开它。",
  "@{} took {} over.": "@{} 接手了 {}。",
  "The check failed.": "检查未通过。",
  "The check did not end in time, and was stopped.": "检查没有按时结束，已被停止。",
  "The check's output had no end, so it was stopped.": "检查的输出没完没了，已被停止。",
  "The project's set-up command failed on it.": "项目的准备命令在它上面失败了。",
  "These files still have the markers of a conflict with the landed code.":
    "这些文件里还有与已合入代码冲突的标记。",
  "The landed code does not pass without this change either. Unless mending that is part of the task, ask a person what to do.":
    "即使没有这处改动，已合入的代码也通不过检查。除非修复它也是任务的一部分，否则请询问成员该怎么办。",
  "It depends on tasks that are not closed, and starts after them.":
    "它依赖的任务还没有关闭，会在它们之后开始。",
  "T-{} touches the same files. It starts after that one.": "T-{} 涉及相同的文件，它会在那个任务之后开始。",
  "It was tried {} times. {}": "已尝试 {} 次。{}",
  "It will be tried again. {}": "稍后会再试一次。{}",
  "{} was closed.": "{} 已关闭。",
  "It depends on {}, which was cancelled. Go on without that, or close this too.":
    "它依赖的 {} 已被取消。请不再依赖它继续，或把这个也关闭。",
  "It lands on the branch {} of {} only if this passes: {}":
    "只有通过以下检查，它才会合入 {2} 的 {1} 分支：{3}",
  "Another agent reviews it.": "由另一个智能体评审。",
  "The reviewer's approval accepts it.": "评审通过即视为验收。",
  "A person accepts it.": "由成员验收。",
  "Amended the commission.": "修改了委托。",
  "@{} has all the tasks that it may hold.": "@{} 持有的任务已达上限。",
  "@{} is on another computer than {}, which has no git remote. Add one, or choose another agent.":
    "@{} 与 {} 不在同一台电脑上，而项目没有 git 远程仓库。请添加一个，或另选智能体。",
  "@{} is not allowed to use the computer that has {}.": "@{} 无权使用 {} 所在的电脑。",
  "@{} has accepted the delivery.": "@{} 已验收这次交付。",
  "The delivery has been sent back.": "这次交付已被退回。",
  "{} It has gone back to its author as often as the project allows.": "{}退回作者的次数已达到项目的上限。",
  "It has been sent already.": "它已经发出了。",
  "Only an open task can be claimed.": "只有待办的任务才能认领。",
  "{} cannot start. {}": "{} 无法开始。{}",
  "Add to your question in a comment.": "请在评论中补充你的问题。",
  "@{} gave it up. {}": "@{} 放弃了它。{}",
  "There is nothing to accept.": "没有可验收的内容。",
  "There is nothing to send back.": "没有可退回的内容。",
  "it cannot be empty": "不能为空",
  "give a path inside the repository, such as src/app.py": "请填写仓库内的路径，如 src/app.py",
  "The reviewer gave no verdict.": "评审者没有给出结论。",
  "It was stopped.": "它被停止了。",
  "It ended its turn with nothing to deliver.": "它结束了这一轮，但没有可交付的内容。",
  "It changes no code.": "它没有改动代码。",
  "The computer gave an answer that does not fit. Upgrade it.": "电脑给出的回答不符合预期，请升级它。",
  "It showed no progress for {} seconds.": "它有 {} 秒没有任何进展。",
  "@{} has been removed.": "@{} 已被移除。",
  "@{} has been removed. Give the task to another.": "@{} 已被移除，请把任务交给别人。",
  "@{} did not claim it in time.": "@{} 没有及时认领。",
  "It did not claim the task in time.": "它没有及时认领任务。",
  "The history of {} was rewritten under it.": "{} 的历史在此期间被改写了。",
  "It has passed and the crew goes on from it, but {} cannot take it yet.":
    "它已通过检查，团队会在它的基础上继续，但 {} 暂时无法接收它。",
  "{} has moved on from the commit that failed.": "{} 已不在未通过检查的那个提交上。",
  "{} conflict in {}. {}, resolve that and commit.": "{}在 {} 中有冲突。{}，解决冲突后提交。",
  "{} fail the check together. {}, and commit a fix.": "{}合在一起通不过检查。{}，然后提交修复。",
  "It closes when its pull request is merged: {}": "它的拉取请求合并后，它就会关闭：{}",
  "Its pull request was merged. {} Then retry.": "它的拉取请求已合并。{}然后重试。",
  "It conflicts with what has landed since, in {}.": "它与之后合入的内容在 {} 中有冲突。",
  "It was put on top of what has landed since. {}": "它已被放到之后合入的内容之上。{}",
  "The project's settings changed while it was being checked.": "项目的设置在检查期间有了改动。",
  "Retry once that is fixed.": "请在修复后重试。",
  "It is tried again when that is fixed.": "修复后会自动重试。",
  "{} fails the check by itself, at {}, and so this cannot land. {}":
    "{} 本身在 {} 就通不过检查，所以这处改动无法合入。{}",
  "{} moved while it was being checked.": "{} 在检查期间有了新的提交。",
  "The computer that has {} is asleep. This goes on by itself when it is back.":
    "{} 所在的电脑正在休眠，恢复后会自动继续。",
  "Wake it. Its projects' checks and merges then go on by themselves.":
    "请唤醒它，之后它的项目的检查和合并会自动继续。",
  "It became a single task.": "它变成了单个任务。",
  "All its tasks were removed.": "它的所有任务都已被移除。",
  "The project has moved, and this delivery stayed on its old computer. Make the change again.":
    "项目已迁移，而这次交付留在了原来的电脑上。请重新做这处改动。",
  "The computer that had {} was revoked. Move the project in its settings.":
    "{} 所在的电脑已被吊销，请在项目设置中迁移项目。",
  "Work in its worktree that was on no branch is saved as {}.":
    "它的工作树里不在任何分支上的工作已保存为 {}。",
  "Ignored files from its worktree are kept in {}.": "它的工作树里被忽略的文件保存在 {}。",
  "a branch's name cannot start with a dash": "分支名不能以短横线开头",
  "git allows no branch of that name; give one such as main": "git 不允许这样的分支名，应如 main",
  "leave the password or token out, since each computer uses its own git sign-in":
    "请去掉密码或令牌，每台电脑使用自己的 git 登录",
  "give an address such as https://example.com/shop.git or git@example.com:shop.git":
    "请填写如 https://example.com/shop.git 或 git@example.com:shop.git 的地址",
  "No other agent could review it.": "没有其他智能体能评审它。",
  "The turn ended early, and what it had changed is kept here. Send this to have it finished.":
    "那一轮提前结束了，它做的改动保存在这里。发出这个任务即可完成它。",
  "The owner of the project's computer has not allowed this change. Someone who may can send it.":
    "项目所在电脑的所有者没有允许这处改动，有权限的人可以发出它。",
  "The change could not become a task. {} It is kept on the branch {}.":
    "这处改动未能成为任务。{}它保存在分支 {} 上。",
  "It was changed in chat.": "它在聊天中被修改了。",
  "It has had this task, and another agent has not.": "它处理过这个任务，而另一个智能体还没有。",
  "It has none of the capabilities, and another agent has.": "它不具备所需的任何能力，而另一个智能体具备。",
  "No agent that could take it is free. It starts as soon as one is.":
    "能接手的智能体都在忙，一有空闲就会开始。",
  "Add one, and it starts by itself.": "添加一个后，它会自动开始。",
  "No agent can take it. {}": "没有智能体能接手它。{}",
  "It waits for @{} to claim it.": "它在等待 @{} 认领。",
  "Its parent answered without waiting for it.": "它的上级没有等它就回答了。",
  "Its parent ended its turn without waiting for it.": "它的上级没有等它就结束了那一轮。",
  "Its parent was stopped.": "它的上级被停止了。",
  "It depends on {}, which did not finish.": "它依赖的 {} 没有完成。",
  "It ended its turn with no result.": "它结束了这一轮，但没有结果。",
  "Its parent's turn was cut short.": "它上级的那一轮被中断了。",
  "{} is back with @{}.": "{} 已回到 @{} 手上。",
  "What it asked can no longer change.": "它的要求已不能再修改。",
  "There is nothing to reopen.": "没有可重新打开的内容。",
  "@{} attached {}.": "@{} 附加了 {}。",
};
