export const refusals = {
  half_a_price: "输入价格和输出价格须同时填写，或都不填。",
  key_needed: "已保存的密钥只会发往原来的地址，请重新输入密钥。",
  no_such_provider: "没有这个服务商。请在设置中添加，或另选一个。",
};

export const sentences = {
  "Only a managed agent's turn may call a model through the gateway.":
    "只有托管智能体的轮次才能通过网关调用模型。",
  "A managed agent's model is written as provider/model. {}": "托管智能体的模型应写成“服务商/模型”。{}",
  "A provider keeps settings for {} models. Clear some first.":
    "一个服务商最多保存 {} 个模型的设置，请先清除一些。",
  "{} is not a time zone. Use an IANA name, such as Europe/Paris.":
    "{} 不是时区。请使用 IANA 名称，如 Asia/Shanghai。",
  "Give a saved provider, or both api and base_url.": "请指定已保存的服务商，或同时提供 api 和 base_url。",
  "A provider named {} exists. Edit it, or pick another name.":
    "已有名为 {} 的服务商。请编辑它，或换个名称。",
  "{} is @{}'s model, which only a turn may use. Pick a smaller one for triage.":
    "{} 是 @{} 的模型，只能用于轮次。请为分诊另选一个更小的。",
  "There is no such provider. Pick one from Settings, under Models.":
    "没有这个服务商，请在“设置 › 模型”中选择。",
  "No provider is named {}. {}": "没有名为 {} 的服务商。{}",
  "must hold no password and no ?query; the key has a field of its own":
    "不能含有密码或 ?查询参数；密钥请另外填写",
  "must be an http or https address, {}": "须为 http 或 https 地址，{}",
  "{} {}. Enter a valid one {}.": "{} {}。请{}填写有效的密钥。",
  "{} denied access{}. Check what the key may use.": "{} 拒绝了访问{}。请检查密钥的权限。",
  "{} has no credit left{}. Add some to that account.": "{} 的余额已用完{}。请为该账户充值。",
  "{} hit its rate limit{}. If it often does, lower its concurrency {}.":
    "{} 达到了速率上限{}。如果经常如此，请{}调低它的并发数。",
  "{} has no model named {}{}. Pick another in the agent's settings.":
    "{} 没有名为 {}{} 的模型。请在智能体的设置中另选一个。",
  "{} serves no {} API at {} (HTTP {}). Check its base URL, which often ends in /v1, and its API {}.":
    "{1} 在 {3} 没有提供 {2} API（HTTP {4}）。请{5}检查它的地址（通常以 /v1 结尾）和 API。",
  "{} failed with HTTP {}{}. Try again in a moment.": "{} 出错了：HTTP {}{}。请稍后重试。",
  "{} refused the call with HTTP {}{}. Check the model and the API chosen.":
    "{} 拒绝了调用：HTTP {}{}。请检查所选的模型和 API。",
  "The conversation is too long for {}. Restart the agent's conversation, send less at once, or pick a model with a larger context.":
    "对话对 {} 来说太长了。请重新开始智能体的对话、每次少发一些，或选一个上下文更大的模型。",
  "{} has no TLS certificate that is trusted here. Check https against http.":
    "{} 没有这里信任的 TLS 证书，请确认该用 https 还是 http。",
  "{} did not answer in time. Check that it is not overloaded, and try again.":
    "{} 没有及时响应。请确认它没有过载，然后重试。",
  "{} cannot be reached. Check that it is running, and its base URL {}.":
    "连不上 {}。请确认它在运行，并{}检查它的地址。",
  "{} sent something that is not the {} API, such as a web page. Check its base URL, which often ends in /v1, and its API {}.":
    "{} 返回的内容不是 {} API，可能是网页。请{}检查它的地址（通常以 /v1 结尾）和 API。",
  "{} broke off in the middle of its answer{}. Ask again.": "{} 回答到一半就中断了{}。请再问一次。",
  "{} wrote more than one answer may hold. Ask for less at once, or pick another model.":
    "{} 写的内容超出了一次回答的上限。请每次少要求一些，或另选模型。",
  "{} withheld the answer under its content policy. Reword the request.":
    "{} 因内容政策没有给出回答，请换个说法。",
  "{} lists no models at {}. Check the base URL, which often ends in /v1. If it is right, save the provider and type the model's name yourself.":
    "{} 在 {} 没有列出任何模型。请检查地址（通常以 /v1 结尾）。如果无误，请保存服务商，再手动输入模型名称。",
  "The server could not call the model. See its log.": "服务器无法调用模型，请查看它的日志。",
  "{} did not take the call. Trying again in {} s.": "{} 没有接受调用，{} 秒后重试。",
  "must be a name with no slash, which parts it from the model's name":
    "名称不能含有斜杠，斜杠用来分隔模型名称",
  "holds a line break or a character that no key has; copy it again":
    "含有换行或密钥中不该有的字符，请重新复制",
  "The providers are: {}.": "现有的服务商：{}。",
  "An admin can add one in Settings, under Models.": "管理员可以在“设置 › 模型”中添加。",
  "The provider {} was removed. Pick another model.": "服务商 {} 已被移除，请另选模型。",
};
