export const refusals = {
  unknown_host: "服务器不接受这个域名。请把 --public-url 设为它。",
  dead_pass: "链接已过期。请运行 `crewroom admin overview --link` 获取新链接。",
  owners_export: "只有所有者本人可以导出工作区，请联系所有者。",
  export_running: "这个工作区正在导出，请等它结束后再试。",
  no_waitlist: "这里没有候补名单，请向成员索取邀请。",
  waitlist_full: "候补名单已满，请过几天再试。",
  no_such_place: "此链接已被使用或已过期。请登录，或重新申请。",
  unavailable: "数据库暂时没有响应，请稍后再试。",
  storage_away: "文件存储没有响应，请稍后重试。",
  disk_full: "服务器的磁盘已满，请联系运维人员腾出空间。",
  read_only: "数据库目前只读，无法保存，请稍后再试。",
  crowded: "这个工作区等待中的请求太多，请稍后再试。",
  no_such_applicant: "这份申请已不在等待中，可能已有其他管理员处理。",
  cut_off: "连接中断了，请重新发送。",
};

export const sentences = {
  "This download has expired, or is not yours. Export again.": "这个下载已过期，或不属于你。请重新导出。",
  "No duty of that kind is failing. It may have recovered.": "这类后台工作没有在失败，可能已经恢复。",
  "A file may be at most {} MB. Share a link to it instead.": "文件最大 {} MB，请改为分享链接。",
  "A body may be at most {} MB. Upload a file instead.": "请求内容最大 {} MB，请改为上传文件。",
  "The server stopped before this call ended. Make it again.": "服务器在这次调用结束前停止了，请重试。",
  "This node is stopping. Use another.": "这个节点正在停止，请改用其他节点。",
  "Only an admin of this workspace can do that. Ask one of them.":
    "只有工作区的管理员才能这样做，请联系管理员。",
  "after: a cursor is a whole number, 0 or more.": "after：游标是不小于 0 的整数。",
  "The connection closed before the whole body arrived. Send it again.":
    "内容还没传完连接就断了，请重新发送。",
  "This part of the web app has been replaced. Reload the page.":
    "网页应用的这一部分已更新，请重新加载页面。",
  "Too many {}. Try again in {} s.": "操作太频繁（{}），请 {} 秒后再试。",
  "The file storage's bucket is in another region. The operator must set CREWROOM_S3_REGION to it.":
    "文件存储的存储桶在另一个区域，请运维人员设置 CREWROOM_S3_REGION。",
  "The file storage refused this server{}. Its operator must check the bucket, region and keys in CREWROOM_S3_*.":
    "文件存储拒绝了此服务器{}。请运维人员检查 CREWROOM_S3_* 中的存储桶、区域和密钥。",
  "An agent cannot call {} here. Ask a person to do it.": "智能体不能在这里调用 {}，请让成员来做。",
  "A turn's token cannot open the event socket.": "轮次的令牌不能打开事件连接。",
  "Metrics are for the operator. Set CREWROOM_METRICS_TOKEN, or CREWROOM_OPERATOR_NETWORKS.":
    "指标仅供运维人员查看。请设置 CREWROOM_METRICS_TOKEN 或 CREWROOM_OPERATOR_NETWORKS。",
  "A cookie needs an Origin header. From a program, use a bearer token.":
    "使用 Cookie 时必须带 Origin 请求头。程序请改用令牌。",
  "This request came from another site. Behind a proxy, set --public-url to its address.":
    "这个请求来自另一个网站。如果在代理之后，请把 --public-url 设为代理的地址。",
  "This request came from another site. Sign in from that site first.":
    "这个请求来自另一个网站，请先从那个网站登录。",
  "A connection's token is good only at /mcp. For the API, create a token in Settings.":
    "连接的令牌只能用于 /mcp。要调用 API，请在设置中创建令牌。",
  "This is not the credential of any computer.": "这不是任何电脑的凭据。",
  "There is no such tool. List the tools to see their names.": "没有这个工具，请列出工具查看名称。",
  "Send CREWROOM_METRICS_TOKEN as the bearer token.": "请把 CREWROOM_METRICS_TOKEN 作为 Bearer 令牌发送。",
  "There is no such route. Verbs are POSTed; /api/v1/openapi.json lists them.":
    "没有这个路由。操作须用 POST 调用，列表见 /api/v1/openapi.json。",
  "A connected assistant cannot call {}. Your user can do it in Crewroom.":
    "已连接的助手不能调用 {}，用户可以在 Crewroom 中操作。",
  "The web app has not been built. Run bin/setup.": "网页应用还没有构建，请运行 bin/setup。",
  "They gave the email {}, which nobody has verified.": "对方填写的邮箱是 {}，尚未验证。",
  "This file is not in this node's home folder. Several nodes need S3, or one folder that they all share. With one node, restore the file or upload it again.":
    "这个文件不在此节点的主目录中。多个节点需要 S3，或一个共用的文件夹。如果只有一个节点，请恢复文件或重新上传。",
  "holds a NUL or a broken Unicode character, which cannot be stored":
    "含有无法保存的 NUL 或损坏的 Unicode 字符",
  "The server could not store the computer's answer. The server's log has the cause. Try again.":
    "服务器无法保存电脑的回答，原因见服务器日志。请重试。",
  "No more of the body came for {} s. Send it again.": "有 {} 秒没有收到后续内容，请重新发送。",
};
