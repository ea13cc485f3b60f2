export const refusals = {
  not_a_repository: "这不是一个可用的 git 仓库，请另选一个文件夹。{{detail}}",
  subfolder: "这是仓库里的子文件夹，请选择仓库的顶层文件夹。{{detail}}",
  git_too_old: "这台电脑上的 git 版本太旧，项目需要 2.38 或更新的版本。",
  no_commit: "这个仓库还没有任何提交，请先提交一次。",
  no_such_branch: "仓库里没有这个分支。{{detail}}",
};

export const sentences = {
  "A task cannot work on the target branch {} itself. Choose another for the project.":
    "任务不能直接在目标分支 {} 上工作，请为项目另选一个分支。",
  "The set-up {}, and was stopped.": "准备命令已被停止：{}。",
  "Correct the project's files to copy in.": "请更正项目中要复制的文件。",
  "There are more than {} files to copy in. {}": "要复制的文件超过了 {} 个。{}",
  "{} cannot be copied: {}. {}": "无法复制 {}：{}。{}",
  "{} is not a path inside the repository. {}": "{} 不是仓库内的路径。{}",
  "{} is neither a path nor a pattern. {}": "{} 既不是路径，也不是匹配模式。{}",
  "{} has no commit on any branch. Make a first commit.": "{} 的所有分支都没有提交，请先做第一次提交。",
  "{} has no branch {}. It has {}.": "{} 没有分支 {}。现有的分支：{}。",
  "The computer has {}. A project needs 2.38 or later.": "这台电脑上是 {}，而项目需要 2.38 或更新的版本。",
  "{} is inside the repository {}. Pick that folder.": "{} 位于仓库 {} 之内，请选择那个文件夹。",
  "{} holds git's own data, and no files to work on. Pick a clone of the repository.":
    "{} 存放的是 git 自己的数据，没有可供工作的文件。请选择该仓库的一个克隆。",
  "{} is not a git repository. Pick one, or run `git init` there and commit.":
    "{} 不是 git 仓库。请另选一个，或在那里运行 `git init` 并提交。",
  "Git cannot open {}: {}": "Git 打不开 {}：{}",
  "Crewroom needs git 2.38 or later on the computer.": "Crewroom 需要电脑上有 git 2.38 或更新的版本。",
  "Git could not merge. It said: “{}” Try again.": "Git 无法合并，它说：“{}”请重试。",
  "The crew's work would overwrite what is not committed in {}: {}.":
    "团队的改动会覆盖 {} 中尚未提交的内容：{}。",
  "No port from {} to {} is free. Close some, then retry.": "{} 到 {} 之间没有空闲的端口。请关闭一些后重试。",
  "Someone else has pushed to the remote's {}. Merge or delete that branch, then retry.":
    "有别人推送了远程的 {}。请合并或删除该分支后重试。",
  "Pull requests need a remote on GitHub. Change how the project publishes.":
    "拉取请求需要位于 GitHub 的远程仓库，请更改项目的发布方式。",
  "{} did not answer ({}). Retry.": "{} 没有响应（{}），请重试。",
  "{} Retry later.": "{}请稍后重试。",
  "{} See that the computer's login may open pull requests there, then retry.":
    "{}请确认这台电脑的账号能在那里创建拉取请求，然后重试。",
  "The project's computer is not signed in to {}. Run `gh auth login` there, then retry.":
    "项目所在的电脑没有登录 {}。请在那里运行 `gh auth login` 后重试。",
  "Its pull request was closed without being merged. Retry to open another, or send it back.":
    "它的拉取请求未合并就被关闭了。重试可另开一个，也可以把它退回。",
  "Its pull request was merged, but not into {}. Retry to open another.":
    "它的拉取请求已合并，但没有合入 {}。重试可另开一个。",
  "Check the project's remote, and that git on this computer can use it without being asked for a login.":
    "请检查项目的远程仓库，并确认这台电脑上的 git 无需输入登录信息就能使用它。",
  "The commit {} {}. Have the work done again.": "提交 {} {}。请让它重做。",
  "The project has no git remote that can be used. Give it one.": "项目没有可用的 git 远程仓库，请添加一个。",
  "The repository has no branch {}. Make it, or choose another target branch for the project.":
    "仓库里没有分支 {}。请创建它，或为项目另选目标分支。",
  "Put it back, or correct the project's path.": "请把它放回去，或更正项目的路径。",
  "The project's folder {} is gone. {}": "项目的文件夹 {} 不见了。{}",
  "Put that right on the computer, then try again.": "请在电脑上解决这个问题，然后重试。",
  "Git is not installed on the computer. Install it.": "电脑上没有安装 Git，请安装。",
  "{} could not start: {}. {}": "{} 无法启动：{}。{}",
  "{} did not end within {} seconds, and was stopped. Try again.":
    "{} 在 {} 秒内没有结束，已被停止。请重试。",
  "{} had more to say than Crewroom can take. {}": "{} 的输出超出了 Crewroom 的处理能力。{}",
  "A file in {} cannot be committed. {}": "{} 中有文件无法提交。{}",
  "The project's set-up command {}.": "项目的准备命令出了问题：{}。",
  "The remote did not take {}. Git said: “{}”": "远程仓库没有接受 {}。Git 说：“{}”",
  "{} answered {}: “{}”": "{} 返回了 {}：“{}”",
  "Git cannot use {}. It said: “{}” {}": "Git 无法使用 {}。它说：“{}”。{}",
  "{} failed. It said: “{}” {}": "{} 失败了。它说：“{}”。{}",
};
