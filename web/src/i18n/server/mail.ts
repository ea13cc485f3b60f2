export const refusals = {
  password_needed: "更换服务器后，请重新填写密码。",
  still_checking: "检查还在进行，请稍后再看。",
  no_recipient: "邮件需要收件人，请填写地址。",
  replaced: "智能体已改写这份草稿，请查看新的一份。",
  not_set_aside: "智能体已经收到这封邮件了。",
  no_such_mail: "没有这封邮件，或它不在你的邮箱里。",
};

export const sentences = {
  "This mail has not failed, and is not delayed.": "这封邮件既没有失败，也没有延迟。",
  "A mail's files may be {} MB in all. Send a link instead.": "一封邮件的附件合计最多 {} MB，请改发链接。",
  "A mail may be at most {} MB.": "一封邮件最大 {} MB。",
  "No agent here has that address. Check Crewroom-Recipient.":
    "这里没有智能体使用这个地址，请检查 Crewroom-Recipient。",
  "Only its owner, @{}, can reach the mailbox of @{}.": "只有所有者 @{} 能访问 @{} 的邮箱。",
  "Only its owner, @{}, can open @{}'s mailbox.": "只有所有者 @{} 能打开 @{} 的邮箱。",
  "A mail goes to at most {} addresses. Take some off.": "一封邮件最多发给 {} 个地址，请去掉一些。",
  "The draft has changed since you read it. Read it again.": "草稿在你打开后有了改动，请重新查看。",
  "Only an agent has a mailbox. To write from your agent's, use mail_write.":
    "只有智能体有邮箱。要用你的智能体的邮箱写信，请用 mail_write。",
  "@{} reads no mailbox over IMAP. Connect one first.": "@{} 没有通过 IMAP 收信，请先连接一个邮箱。",
  "Only an agent has a mailbox. To read your agent's, use mail_list.":
    "只有智能体有邮箱。要读你的智能体的邮件，请用 mail_list。",
  "Not sent: in this thread, your final text is mailed as the reply.":
    "未发送：在这个会话中，你最后的文字会作为回信发出。",
  "Not sent: you have not seen all of that thread. Use mail_read first.":
    "未发送：你还没看完那个会话，请先用 mail_read。",
  "That thread is in @{}'s mailbox. Write from that one.": "那个会话在 @{} 的邮箱里，请从那个邮箱写信。",
  "This mail is no longer a draft. Write a new one.": "这封邮件已不是草稿，请另写一封。",
  "This mail does not wait, so it cannot be discarded.": "这封邮件不在等待中，无法丢弃。",
  "A mail needs some text or an attachment.": "邮件需要有文字或附件。",
  "The body is empty. Send the whole mail as raw MIME.": "请求内容为空，请以原始 MIME 发送整封邮件。",
  "@{} reads that folder, and both would answer. Pick another folder.":
    "@{} 也在读这个文件夹，两边都会回信。请另选一个文件夹。",
  "The signature is wrong, or the webhook is off. Check its address and its secret.":
    "签名有误，或 Webhook 已关闭。请检查它的地址和密钥。",
  "Crewroom-Timestamp must be Unix seconds, within {} of now.":
    "Crewroom-Timestamp 须为 Unix 秒数，与现在相差不超过 {}。",
  "@{} or its owner has been removed.": "@{} 或它的所有者已被移除。",
  "@{}'s mailbox is turned off. Its owner can turn it on.": "@{} 的邮箱已关闭，所有者可以开启它。",
  "@{}'s mailbox can take no more mail now. Try again later.": "@{} 的邮箱暂时无法再收信，请稍后再试。",
  "Others can read this room, and your mail is for your owner alone. Use your DM.":
    "别人也能看到这个房间，而你的邮件只给所有者看。请使用私信。",
  "There is no such mail thread, or it is not in a mailbox of yours.":
    "没有这个邮件会话，或它不在你的邮箱里。",
  "give one address, such as ann@example.com": "请填写一个地址，如 ann@example.com",
  "It was kept, and woke nobody. Read it in the mailbox, or raise the budget.":
    "邮件已保留，但没有唤醒任何智能体。请在邮箱中阅读，或调高预算。",
  "{} did not answer as it should on port {}. Check the host, the port and the kind of security.":
    "{} 在端口 {} 上没有正常响应。请检查主机、端口和加密方式。",
  "{} refused the login of {}. Check the password. Many providers want an app password here, and IMAP switched on in their settings.":
    "{} 拒绝了 {} 的登录，请检查密码。很多服务商要求在这里填写授权码，并在设置中开启 IMAP。",
  "The certificate of {} is not to be trusted ({}), so no password was sent. Use the host name that your provider gives.":
    "{} 的证书不可信（{}），所以没有发送密码。请使用服务商提供的主机名。",
  "The connection to {} would not be encrypted, so no password was sent. Use a port with TLS or STARTTLS.":
    "与 {} 的连接不会加密，所以没有发送密码。请使用支持 TLS 或 STARTTLS 的端口。",
  "No public address was found for {}. Check its spelling. For a host on a private network, ask whoever runs Crewroom to add it to CREWROOM_MAIL_PRIVATE_HOSTS.":
    "找不到 {} 的公网地址，请检查拼写。如果是内网主机，请让运维人员把它加入 CREWROOM_MAIL_PRIVATE_HOSTS。",
  "It is larger than {} MB.": "它超过了 {} MB。",
  "The agent's mailbox was full.": "智能体的邮箱已满。",
  "{} It is still in {}, so read it there.": "{}它仍在 {} 中，请到那里阅读。",
  "The server sent more than was asked for.": "服务器发来的内容超出了请求的范围。",
  "The mailbox has no folder “{}”. It has: {}.": "邮箱里没有文件夹“{}”。现有的文件夹：{}。",
  "must be a host name alone, such as imap.example.com; the port has a field of its own":
    "只能是主机名，如 imap.example.com；端口请另外填写",
  "must hold no line break or other control character": "不能含有换行或其他控制字符",
  "The mail thread was deleted.": "邮件会话已被删除。",
  "No way to send mail is set. Connect a mail account to this mailbox, or ask the operator to set CREWROOM_SMTP_URL or CREWROOM_RESEND_API_KEY. Then try again.":
    "还没有设置发信方式。请为这个邮箱连接邮件账户，或让运维人员设置 CREWROOM_SMTP_URL 或 CREWROOM_RESEND_API_KEY，然后重试。",
  "The mailbox is turned off. Turn it on, and try again.": "邮箱已关闭，请开启后重试。",
  "An attached file is gone. Take it off, and send again.": "有一个附件不见了。请去掉它，再重新发送。",
  "The mail server refused {}.": "邮件服务器拒绝了 {}。",
  "This holds a stranger's words, and this room has no guard. If you allow it, they can steer the agent here, with all its tools.":
    "其中有陌生人写的内容，而这个房间没有防护。如果允许，对方就可能在这里操纵智能体及其所有工具。",
  "No mail was found.": "没有找到邮件。",
  "Resend could not be reached ({}). Check this server's network.":
    "连不上 Resend（{}），请检查这台服务器的网络。",
  "Resend cannot take it now: {}": "Resend 暂时无法接收：{}",
  "Resend did not accept the key ({}). The operator can check CREWROOM_RESEND_API_KEY.":
    "Resend 不接受这个密钥（{}），请运维人员检查 CREWROOM_RESEND_API_KEY。",
  "Resend refused it: {}": "Resend 拒绝了：{}",
  "{} takes only addresses in Latin letters. Change the recipients.":
    "{} 只接受拉丁字母的地址，请修改收件人。",
  "{} cannot take it now: {}": "{} 暂时无法接收：{}",
  "{} did not accept the sign-in ({}). Check the user name and password.":
    "{} 不接受登录（{}），请检查用户名和密码。",
  "{} refused it: {}": "{} 拒绝了：{}",
  "{} could not be used ({}). Check its address, port and security.":
    "无法使用 {}（{}）。请检查它的地址、端口和加密方式。",
};
