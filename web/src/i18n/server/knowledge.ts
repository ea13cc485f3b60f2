export const refusals = {
  no_such_document: "没有这份文档，或者它属于一个你不在其中的房间。请查看文档列表。",
  no_such_version: "这份文档没有这个版本。请查看它的历史。",
  no_such_conflict: "没有这个冲突。请查看冲突列表。",
  overlap: "两边改了相同的行，请手动合并。",
  no_such_note: "这条笔记已不存在。",
  no_such_memory: "这个条目已被删除，或你无权查看。",
  no_such_scope: "没有这个范围，请另选一个。",
  never_in_force: "这个条目从未生效过，请改为接受它。",
  still_superseded: "取代它的条目仍在生效。请先停用那个条目，或移除它们的关系。",
  bad_relation: "这两个条目之间不能建立这种关系。{{detail}}",
  too_many_relations: "关系太多了，请先移除一些。",
  bad_skill: "这个技能不符合要求，请修改后重试。{{detail}}",
  skill_exists: "已有名为 {{name}} 的技能。请替换它，或换一个名字。",
  no_such_skill: "没有这个技能，它可能已被删除。",
  no_such_skill_file: "技能里没有这个文件，它可能已被删除。",
  already_superseded: "它要取代的条目已被另一个条目取代。请改为取代那一个，或两个都保留。",
};

export const sentences = {
  "Only {} can change this project's skills.": "只有 {} 能修改这个项目的技能。",
  "A document holds at most {} characters. Split it in several.": "一份文档最多 {} 个字符，请拆成几份。",
  "Unless it is an export, a file holds at most {} characters. Split it.":
    "除导出的文件外，一个文件最多 {} 个字符，请拆分。",
  "An import takes at most {} entries. Split the file.": "一次最多导入 {} 个条目，请拆分文件。",
  "Skills may take {} MB at a time. Leave some out.": "一次上传的技能最多 {} MB，请去掉一些。",
  "Only a person, or its writer, can settle a conflict.": "只有成员或改动的作者能处理冲突。",
  "Only @{} and its owner, @{}, can see its notes.": "只有 @{} 和它的所有者 @{} 能查看它的笔记。",
  "Only an admin can change the workspace's skills. Give it to an agent of yours.":
    "只有管理员能修改工作区的技能。你可以把它交给自己的智能体。",
  "Only agents keep notes. Name one of yours as `agent`.":
    "只有智能体有笔记，请在 `agent` 中指定你的一个智能体。",
  "This proposal has changed since. Read it again.": "这个提议已有改动，请重新查看。",
  "@{} has changed this entry since. Read it again, then edit that version.":
    "@{} 刚改过这个条目。请查看最新版本，再在它上面修改。",
  "@{} has changed this note since. Read it again, then edit that version.":
    "@{} 刚改过这条笔记。请查看最新版本，再在它上面修改。",
  "The skill has changed since. Ask for its newest version.": "这个技能已有改动，请获取最新版本。",
  "@{} has changed this skill since. Read it again, then edit that version.":
    "@{} 刚改过这个技能。请查看最新版本，再在它上面修改。",
  "That message was deleted. Save the entry without it.": "那条消息已被删除，请不带来源保存这个条目。",
  "Only its room's members can rename, archive or share it. Ask one.":
    "只有所属房间的成员能重命名、归档或共享它，请联系他们。",
  "{} is archived. Bring it back, or rename it, first.": "{} 已归档，请先恢复或重命名它。",
  "The project {} is archived. Bring it back first.": "项目 {} 已归档，请先恢复。",
  "A document had that name a moment ago. Try again.": "刚才还有文档叫这个名字，请重试。",
  "Another document is called {}. Pick another name.": "已有一份文档叫 {}，请换个名称。",
  "Only a person can share a room's document. Ask one to.": "只有成员能共享房间的文档，请让成员来做。",
  "Several documents have that name. Give the room, or one of these ids: {}.":
    "有多份文档叫这个名字。请指定房间，或使用以下 id 之一：{}。",
  "Your lock on {} has lapsed. Lock it again, and see whether it has changed.":
    "你对 {} 的锁已失效。请重新加锁，并查看它是否有改动。",
  "@{} is editing {}. Try again soon: a lock lapses {} s after it was last renewed.":
    "@{} 正在编辑 {}。请稍后再试：锁在最后一次续期的 {} 秒后失效。",
  "@{} has settled this already.": "@{} 已经处理过了。",
  "Give `base_version` with `text`: the version that it replaces.":
    "提供 `text` 时请一并给出 `base_version`，即它要替换的版本。",
  "Pick another name: {}.": "请换个名称：{}。",
  "That version has no such passage. Copy `replace` from it exactly.":
    "那个版本里没有这段文字，请把 `replace` 照原文复制。",
  "That passage occurs several times. Give more of it.": "这段文字出现了多次，请多给一些上下文。",
  "A scope holds at most {} entries in force. Retire some first.":
    "一个范围最多有 {} 个生效的条目，请先停用一些。",
  "This entry is no proposal: it is {}.": "这个条目不是提议，它的状态是：{}。",
  "Only its own member writes private memory. Name `global` or a project.":
    "私密记忆只能由本人写入，请指定 `global` 或一个项目。",
  "{} of your proposals are waiting already. Ask a person to settle some in Needs me.":
    "你已有 {} 个提议在等待，请让成员先在“待我处理”中处理一些。",
  "That entry supersedes this one. To go back, retire it and restore this one.":
    "那个条目取代了这一个。要改回来，请停用它并恢复这一个。",
  "An entry cannot relate to itself.": "条目不能与自己建立关系。",
  "An entry supersedes only one of its own scope. Let it refine the other instead.":
    "条目只能取代同一范围内的条目，请改为“细化”另一个。",
  "A shared entry relates only to a global one, or one of its own scope.":
    "共享条目只能关联全局条目或同一范围内的条目。",
  "These entries supersede each other in a circle: {}. Remove one relation.":
    "这些条目互相循环取代：{}。请移除一个关系。",
  "The other entry is {}. Relate to one that is in force.":
    "另一个条目的状态是：{}。请关联一个生效中的条目。",
  "This entry is {}, so there is nothing to retire.": "这个条目的状态是：{}，无需停用。",
  "A turn in one project cannot use another project's memory.": "一个项目中的轮次不能使用另一个项目的记忆。",
  "That room is bound to another project. Leave `project` out.":
    "那个房间绑定了另一个项目，请去掉 `project`。",
  "A turn has no private memory. Keep a note with note_write.": "轮次没有私密记忆，请用 note_write 记笔记。",
  "This connection may not use private memory. Its person can allow that in Settings.":
    "这个连接无权使用私密记忆，本人可以在设置中允许。",
  "{} Correct it, or remove it.": "{}请更正或删除它。",
  "Line {} is nested more than {} deep. Flatten it.": "第 {} 行的嵌套超过 {} 层，请减少层级。",
  "A shared entry is part of the record of past work. Retire it instead.":
    "共享条目是以往工作记录的一部分，请改为停用它。",
  "Only a person changes this scope. With memory_create, propose an entry to supersede it.":
    "只有成员能修改这个范围。请用 memory_create 提议一个条目来取代它。",
  "@{} has {} notes here, which is the limit. Rewrite or delete one of them.":
    "@{} 在这里已有 {} 条笔记，达到上限。请改写或删除一条。",
  "A new note needs some text. To delete one, name it as `note`.":
    "新笔记需要有文字。要删除笔记，请在 `note` 中指定它。",
  "There is no such project. Check the list of projects.": "没有这个项目，请查看项目列表。",
  "Several skills have that name. Give the id of one: {}.": "有多个技能叫这个名字，请使用其中一个的 id：{}。",
  "A skill is for a project or for an agent. Name only one.":
    "技能只能属于一个项目或一个智能体，请只指定一个。",
  "Crewroom does not run an external agent. Give it skills there.":
    "外部智能体不由 Crewroom 运行，请在它那边添加技能。",
  "There are {} skills there already. Delete one.": "那里已有 {} 个技能，请删除一个。",
  "In {}: {}": "在 {} 中：{}",
  "Someone else had changed the document first. Apply the change, or discard it.":
    "别人先改了这份文档。请应用这处改动，或丢弃它。",
  "a document's name has 1 to {} characters": "文档名称须为 1 到 {} 个字符",
  "a document's name cannot hold [, ], ` or a control character, end in @ and a number, or look like an id":
    "文档名称不能含有 [、]、` 或控制字符，不能以 @ 加数字结尾，也不能像一个 id",
  "Another entry has taken the place of what this would supersede. Replace that one, or keep both.":
    "它要取代的条目已被另一个条目取代。请改为取代那一个，或两个都保留。",
  "an entry needs some text": "条目需要有文字",
  "It is in this scope already.": "这个范围里已经有了。",
  "It was in this scope, and has been retired or superseded. Restore it there if it holds.":
    "它曾在这个范围里，已被停用或取代。如果仍然成立，请在那里恢复它。",
  "An earlier line says the same.": "前面有一行说的是同一件事。",
  "Front matter holds settings, and no rule.": "文件头里是设置，不是规则。",
  "It names another file. Import that one too.": "它指向另一个文件，请把那个文件也导入。",
  "It only says what the file is for.": "它只是说明文件的用途。",
  "It is too long for an entry. Split it, or put it in a document.": "它作为条目太长了。请拆分，或写进文档。",
  "It has only links or pictures.": "它只有链接或图片。",
  "It has no words.": "它没有文字。",
  "The entry is kept, but not its relation to one that is neither in the file nor here.":
    "条目会保留，但它与某个既不在文件中也不在这里的条目的关系不会保留。",
  "Another skill in this upload is named {} too. Rename one.":
    "这次上传中还有一个技能也叫 {}，请给其中一个改名。",
  "A skill needs its {}. Delete the whole skill instead.": "技能必须有 {}。请改为删除整个技能。",
  "{} is of a kind that skills leave out. Pick another name.": "{} 属于技能不收录的文件类型，请换个名称。",
  "That is over {} files or {} MB. Leave some out.": "超过了 {} 个文件或 {} MB，请去掉一些。",
  "{} is not a path inside the skill, of up to {} bytes. Rename it.":
    "{} 不是技能内部不超过 {} 字节的路径，请重命名。",
  "{} is there twice, or is also a folder. Rename one of them.":
    "{} 出现了两次，或同时也是文件夹。请给其中一个改名。",
  "The names in this zip are not UTF-8. Upload the folder itself.":
    "这个 zip 里的文件名不是 UTF-8，请直接上传文件夹。",
  "This zip is damaged. Make it again, or upload the folder itself.":
    "这个 zip 已损坏。请重新打包，或直接上传文件夹。",
  "{} is a link. Put the file itself there.": "{} 是链接，请放入文件本身。",
  "This zip has a password, or an unusual compression. Make a plain one.":
    "这个 zip 有密码，或用了不常见的压缩方式。请重新打一个普通的。",
  "There is no {} in it. A skill is a folder with that file.": "里面没有 {}。技能是含有该文件的文件夹。",
  "Start it with a line of ---, then `name:` and `description:` lines, then --- again.":
    "请以一行 --- 开头，接着写 `name:` 和 `description:` 两行，再写一行 ---。",
  "{} is over {} bytes. Move details into other files.": "{} 超过了 {} 字节，请把细节移到其他文件。",
  "{} is not UTF-8 text. Save it as UTF-8.": "{} 不是 UTF-8 文本，请另存为 UTF-8。",
  "{} has no front matter in its first {} characters. {}": "{} 的前 {} 个字符里没有文件头。{}",
  "{} has no {}. {}": "{} 缺少 {}。{}",
  "A skill's name is up to {} letters, digits and single hyphens, like pdf-forms.":
    "技能名称由最多 {} 个字母、数字和单个连字符组成，如 pdf-forms。",
  "The description is over {} characters. Shorten it.": "描述超过了 {} 个字符，请缩短。",
  "The front matter of {} is not valid YAML{}. {}": "{} 的文件头不是有效的 YAML{}。{}",
  "It is a comment.": "它是注释。",
};
