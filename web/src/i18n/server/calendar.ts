export const refusals = {
  no_such_event: "找不到这个日程。它可能已被删除，或是私密的。",
  no_such_occurrence: "这一次已被移动或删除，请在日历中重新选择。",
  occurrence_needed: "请先在日历中选择要修改的那一次。",
  series_only: "单独一次只能修改标题、时间、地点和备注。其他改动请应用于“这一次及以后”或“全部”。",
  bad_rule: "重复规则有误，请修改后重试。{{detail}}",
  too_frequent: "重复得太频繁了，请加大间隔。{{detail}}",
  never_occurs: "按这条规则，日程一次也不会发生。请检查规则和结束日期。",
  ends_before_start: "结束早于开始，请选择更晚的结束时间。",
  cannot_move: "这条规则指定了具体的日期或时间。请修改规则，或只移动这一次。",
  bad_time: "日期超出了支持的范围。{{detail}}",
  room_needed: "请选择在哪个房间唤醒智能体。",
  wrong_room: "指令只能在群组或私信里运行，请另选房间。",
  no_instruction: "这个日程没有指令，请先编辑并添加一条。",
  no_such_feed: "这个链接已被吊销，请重新生成。",
  too_many_events: "文件里的日程太多，请拆分后导入。{{detail}}",
};

export const sentences = {
  "A calendar file may be at most {} MB. Export fewer years.": "日历文件最大 {} MB，请少导出几年。",
  "It would run for @{}, so only they can confirm it.": "它会以 @{} 的名义运行，所以只能由本人确认。",
  "Only @{} or an admin can change this event. Ask them.": "只有 @{} 或管理员能修改这个日程，请联系他们。",
  "An event starts between {} and {}, and lasts at most {} years.":
    "日程须在 {} 到 {} 之间开始，最长持续 {} 年。",
  "A series has at most {} changed occurrences. Start a new one from here.":
    "一个系列最多有 {} 次单独修改，请从这里开始一个新系列。",
  "An all-day event repeats at most once a day. Use a slower rule.": "全天日程每天最多重复一次，请加大间隔。",
  "An event repeats at most once a minute. Use a slower rule.": "日程每分钟最多重复一次，请加大间隔。",
  "Its {} line cannot be read.": "无法读取它的 {} 行。",
  "It has no start.": "它没有开始时间。",
  "END:{} ends nothing. Export the calendar again.": "END:{} 没有对应的开头，请重新导出日历。",
  "This is a zip file. Unpack it, and import each .ics file in it.":
    "这是 zip 文件。请先解压，再逐个导入其中的 .ics 文件。",
  "This is not an iCalendar file. Export your calendar as .ics.":
    "这不是 iCalendar 文件，请把日历导出为 .ics。",
  "The file ends in the middle of the calendar. Export it again.": "文件不完整，请重新导出日历。",
  "The file is not UTF-8, as a calendar must be. Save it as UTF-8.": "日历文件必须是 UTF-8，请另存为 UTF-8。",
  "A file may hold {} events. Export fewer years.": "一个文件最多包含 {} 个日程，请少导出几年。",
  "It was cancelled.": "它已被取消。",
  "It has two rules, an EXRULE or a RANGE. Create it by hand.":
    "它含有两条规则、EXRULE 或 RANGE，请手动创建。",
  "The rule for repeating {}": "重复规则有误：{}",
  "Its time zone, “{}”, is not known. Export it in another.": "无法识别它的时区“{}”，请换个时区导出。",
  "@{} is not in that room. Pick one that they are in.": "@{} 不在那个房间里，请选一个对方所在的房间。",
  "@{} is not in that room. Add it, or pick another room.":
    "@{} 不在那个房间里。请先把它加进去，或另选房间。",
  "An instruction wakes the agents that attend. Invite 1 to {} of them.":
    "指令会唤醒参加日程的智能体，请邀请 1 到 {} 个。",
  "You have {} follow-ups waiting already. Delete one first.": "你已有 {} 个待办的跟进，请先删除一个。",
  "The range ends before it starts. Swap `from` and `to`.": "范围的结束早于开始，请对调 `from` 和 `to`。",
  "That range takes too long to work out. Ask for a shorter one.": "这个范围计算起来太久，请缩短。",
  "The event has changed since you read it. Look again.": "日程在你打开后有了改动，请重新查看。",
  "That instruction would never run: it is {} in {} now. Pick a later time.":
    "这条指令永远不会运行：{2} 现在已是 {1}。请选一个更晚的时间。",
  "You are not invited to this event. Ask @{} to add you.": "你没有受邀参加这个日程，请让 @{} 添加你。",
  "An event's UID is 1 to {} printable characters.": "日程的 UID 须为 1 到 {} 个可打印字符。",
  "is a wall time with no offset, such as 2030-01-31T09:00. The zone goes in timezone":
    "须为不带偏移的本地时间，如 2030-01-31T09:00。时区请填在 timezone 中",
  "must be between the years {} and {}": "须在 {} 年到 {} 年之间",
  "is not an IANA time zone, such as Europe/Berlin or Asia/Shanghai":
    "不是 IANA 时区，应如 Europe/Berlin 或 Asia/Shanghai",
  "cannot be empty": "不能为空",
  "One of its dates, times or durations cannot be read.": "无法读取它的某个日期、时间或时长。",
  "It is a to-do or a note, and not an event.": "它是待办或笔记，不是日程。",
  "give either file or text": "file 和 text 须提供且只提供一个",
  "@{} invites you to “{}”: {}": "@{} 邀请你参加“{}”：{}",
};
