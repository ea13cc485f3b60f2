export const refusals = {
  domains_needed: "请至少填写一个域名，例如 example.com。",
  nobody_verifies: "只有登录服务商才能验证邮箱，而这台服务器还没有配置。",
  no_such_connection: "没有这个连接，它可能已被撤销。",
  bad_ticket: "这个地址不完整。请回到应用重新发起登录。",
  other_issuer: "这次登录是在另一个地址发起的。请在应用中填写本页所在的地址。",
  invalid_client: "这个应用没有在这里注册。请在应用中移除这台服务器，再重新添加。",
  unlisted_redirect: "应用要跳转到它没有登记的地址。请在应用中移除这台服务器，再重新添加。",
  unusable_client_document: "无法使用这个应用的说明文件。请改用“设置”中的令牌连接。{{detail}}",
  invalid_target: "应用要访问的不是这台服务器，请检查在应用中填写的地址。{{detail}}",
  no_such_sign_in: "这台服务器不提供这种登录方式，请换一种。",
  member_removed: "你已被移出这个工作区。请联系它的管理员恢复你的账号。",
  not_linked:
    "{{provider}} 账号 {{account}} 没有关联这里的任何成员。如果你是成员，请用其他方式登录后在“设置 › 账号”里关联它；否则请索取邀请。",
  email_unverified:
    "{{provider}} 未确认邮箱 {{account}} 属于你，所以不能凭它登录。请先在那里验证邮箱再重试。如果你是成员，请用其他方式登录后在“设置 › 账号”里关联它；否则请索取邀请。",
  identity_taken: "{{provider}} 账号 {{account}} 已关联另一位成员。请用它登录后取消关联，或换一个账号。",
  nothing_to_join: "{{provider}} 的用户应加入工作区 {{workspace}}，但它不存在。请告诉服务器的管理者。",
  sign_in_unavailable: "{{provider}} 暂时无法使用。请稍后再试，或告诉服务器的管理者。（{{cause}}）",
  sign_in_refused:
    "{{provider}} 没有确认你的身份。请重新开始；如果一直这样，请告诉服务器的管理者。（{{cause}}）",
  dead_link: "这个链接已被使用或已过期。请索取新链接，或运行 crewroom admin link。",
  wrong_sign_in: "用户名和密码不匹配。请重试，或索取登录链接。",
  last_owner: "工作区必须有一位所有者，请先把其他人设为所有者。",
  owners_only: "只有所有者才能变更所有者，请联系他们。",
  no_such_invitation: "没有这个邀请，它可能已被撤销。",
  last_way_in: "取消后你将无法再登录。请先设置密码或关联另一个账号。",
  no_such_identity: "没有这个关联的账号，可能已经取消关联。",
  wrong_password: "当前密码不正确。如果忘记了，请向服务器的管理者索取登录链接。",
  no_such_token: "没有这个令牌，它可能已被撤销。",
  signed_out: "你已退出登录，请重新登录。",
  no_such_member: "这里没有这位成员，请检查用户名。",
  invalid_request: "应用发来的请求有误，请更新应用，或改用粘贴令牌的方式连接。{{detail}}",
  unsupported_response_type: "应用发来的请求有误，请更新应用，或改用粘贴令牌的方式连接。{{detail}}",
};

export const sentences = {
  "@{} is an agent or was removed. Name someone else.": "@{} 是智能体或已被移除，请另选一位。",
  "@{} is an agent. Manage it on the Agents page.": "@{} 是智能体，请在“智能体”页面管理它。",
  "You can manage tokens only for yourself and for agents that you own.":
    "你只能管理自己和自己的智能体的令牌。",
  "You have uploaded no such file. Upload the picture first.": "你没有上传过这个文件，请先上传图片。",
  "You have {} connections. Revoke one first.": "你已有 {} 个连接，请先撤销一个。",
  "This sign-in was started in another browser, or is used or too old. Start again.":
    "这次登录是在另一个浏览器中开始的，或已使用、已过期。请重新开始。",
  "You are new to this workspace. Pick a handle.": "你是这个工作区的新成员，请选一个用户名。",
  "@{} is taken, now or by a former member. Pick another handle.":
    "@{} 已被现在或以前的成员使用，请换一个用户名。",
  "An avatar is a PNG, JPEG, GIF, WebP or AVIF of up to {} MB.":
    "头像须为不超过 {} MB 的 PNG、JPEG、GIF、WebP 或 AVIF。",
  "The operator's doors are closed to this address. Call the node from its own machine with no proxy, or list your address in CREWROOM_OPERATOR_NETWORKS and any proxy in CREWROOM_TRUSTED_PROXIES.":
    "运维入口不对这个地址开放。请在节点本机上不经代理访问，或把你的地址加入 CREWROOM_OPERATOR_NETWORKS，把代理加入 CREWROOM_TRUSTED_PROXIES。",
  "Only `crewroom admin`, with this server's secret key, can do this.":
    "只有持有此服务器密钥的 `crewroom admin` 能这样做。",
  "There is no workspace {}. Name a member too, to create it.":
    "没有工作区 {}。要创建它，请同时指定一位成员。",
  "This server has several workspaces. Give yours by its short name.":
    "这台服务器有多个工作区，请填写你的工作区的短名称。",
  "A token cannot {}. Do it in a browser where you are signed in.":
    "令牌不能执行这个操作（{}），请在已登录的浏览器中进行。",
  "give the server's address alone, with no query, fragment or user name":
    "请只填写服务器地址，不带查询参数、片段或用户名",
  "a handle cannot be empty": "用户名不能为空",
  "a handle is made of letters, digits, - and _, with no spaces":
    "用户名由文字、数字、- 和 _ 组成，不能有空格",
  "a handle has at most {} characters": "用户名最多 {} 个字符",
  "@{} means everyone in a room, so pick another handle": "@{} 表示房间里的所有人，请换一个用户名",
  "not an https address": "不是 https 地址",
  "The response_type must be code.": "response_type 必须是 code。",
  "PKCE is required. Send a code_challenge made with S256.":
    "必须使用 PKCE，请发送以 S256 生成的 code_challenge。",
  "The query may be at most {} characters. Shorten it.": "查询参数最多 {} 个字符，请缩短。",
  "This address is incomplete. Start again from the app that sent you here.":
    "这个地址不完整，请回到把你带到这里的应用重新开始。",
  "This sign-in was started at another address than this page's. Give the app this one.":
    "这次登录是在另一个地址开始的，请在应用中改填本页的地址。",
  "The app asks to send you to an address that it has not listed. Remove this server from the app, and add it again.":
    "应用想把你带到一个它没有登记的地址。请在应用中移除这台服务器，再重新添加。",
  "The app's description cannot be used: {}. Connect it with a token from Settings.":
    "无法使用这个应用的说明文件：{}。请改用“设置”中的令牌连接。",
  "List the grant type authorization_code and the response type code.":
    "请列出授权类型 authorization_code 和响应类型 code。",
  "Each redirect URI must be https, http on localhost, 127.0.0.1 or [::1], or an app's own scheme, with no fragment or user name, in at most {} characters.":
    "每个重定向 URI 须为 https、localhost、127.0.0.1 或 [::1] 上的 http，或应用自己的协议，不带片段和用户名，最多 {} 个字符。",
  "Redirect URIs may total {} characters. List fewer.": "重定向 URI 合计最多 {} 个字符，请少列一些。",
  "This app is not registered here. Remove the server from it, and add it again.":
    "这个应用没有在这里注册。请在应用中移除这台服务器，再重新添加。",
  "The client secret is missing or wrong. Send the one that registration gave.":
    "客户端密钥缺失或有误，请发送注册时获得的那一个。",
  "The person said no.": "对方拒绝了。",
  "a domain is what follows the @ in an email, such as example.com":
    "域名是邮箱中 @ 之后的部分，如 example.com",
  "a workspace's short name is made of letters, digits, - and _": "工作区的短名称由字母、数字、- 和 _ 组成",
};
