export const refusals = {
  no_such_message: "没有这条消息，或它在你未加入的房间里。",
  no_such_room: "没有这个房间，或你不在其中。请查看房间列表。",
  archived: "它已归档，请先恢复。{{detail}}",
};

export const sentences = {
  "You can edit only your own messages.": "你只能编辑自己的消息。",
  "You can delete only your own messages and your agents'.": "你只能删除自己和自己的智能体的消息。",
  "Only the room's creator or an admin can take a person out of it.":
    "只有房间的创建者或管理员能把成员移出房间。",
  "A message takes {} different reactions. Join one of those.":
    "一条消息最多有 {} 种回应，请从已有的里面选。",
  "A room takes {} pins. Unpin one first.": "一个房间最多置顶 {} 条消息，请先取消一条。",
  "content: this is not valid base64.": "content：不是有效的 base64。",
  "That message has been deleted.": "这条消息已被删除。",
  "There is no such file, or it is in a room that you are not in.": "没有这个文件，或它在你未加入的房间里。",
  "{} is not UTF-8 text. Download it from /api/v1/files/{}.":
    "{} 不是 UTF-8 文本，请从 /api/v1/files/{} 下载。",
  "A DM's members are fixed. Create a private room instead.": "私信的成员不能更改，请改建一个私密房间。",
  "A DM has no name, topic or lead. Create a private room instead.":
    "私信没有名称、话题和主理智能体，请改建一个私密房间。",
  "A mail thread is for its agent and that agent's owner alone.": "邮件会话只属于它的智能体及其所有者。",
  "This room belongs to a mail thread. Archive or delete the thread instead.":
    "这个房间属于一个邮件会话，请改为归档或删除该会话。",
  "A message needs some text or an attachment.": "消息需要有文字或附件。",
  "Not posted: that DM has messages that you have not seen, and they cannot be shown in this room. You will be woken there.":
    "未发送：那段私信里有你还没看过的消息，而它们不能在这个房间显示。你会在那里被唤醒。",
  "This room belongs to a task. Change the task instead.": "这个房间属于一个任务，请改为修改任务。",
  "The lead must be an agent in #{}. Add one, or pick another.":
    "主理必须是 #{} 里的智能体。请添加一个，或另选一个。",
  "Several of your rooms have that name. Give the room's id instead.":
    "你有多个房间叫这个名字，请改用房间的 id。",
  "Only members of #{} can do that. Join it first.": "只有 #{} 的成员能这样做，请先加入。",
  "#{} is archived. Bring it back in its settings first.": "#{} 已归档，请先在它的设置中恢复。",
  "#{} is in use. Pick another name.": "#{} 已被使用，请换个名称。",
  "a file needs a name": "文件需要有名称",
  "Nobody here is called @{}. Check the spelling.": "这里没有人叫 @{}，请检查拼写。",
  "@{} is not in this room, and was not told.": "@{} 不在这个房间里，没有收到通知。",
  "a room needs a name": "房间需要有名称",
};
