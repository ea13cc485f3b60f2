export const refusals = {
  app_push_off: "这台服务器没有向该应用推送所需的密钥。请服务器的管理者设置 {{setting}}。",
};

export const sentences = {
  "An app run from Xcode needs CREWROOM_APNS_URL set to Apple's sandbox, and any other does not.":
    "从 Xcode 运行的应用需要把 CREWROOM_APNS_URL 设为 Apple 的沙箱地址，其他情况则不需要。",
  "The server's key is not for the environment at CREWROOM_APNS_URL.":
    "服务器的密钥不适用于 CREWROOM_APNS_URL 所指的环境。",
  "CREWROOM_APNS_TOPIC must be this app's bundle id.": "CREWROOM_APNS_TOPIC 须为这个应用的 Bundle ID。",
  "CREWROOM_APNS_TOPIC must be the bundle id of an app that the key may push to.":
    "CREWROOM_APNS_TOPIC 须为该密钥有权推送的应用的 Bundle ID。",
  "The server's key, its id or its team id is wrong, or the key was revoked.":
    "服务器的密钥、密钥 ID 或团队 ID 有误，或密钥已被吊销。",
  "The server's clock may be wrong.": "服务器的时钟可能不准。",
  "Apple's push service answered {}. {}": "Apple 的推送服务返回了 {}。{}",
  "needs a device token of APNs in hexadecimal": "需要十六进制的 APNs 设备令牌",
  "This server no longer has a key to push to that app.": "这台服务器已没有向该应用推送的密钥。",
  "The server's setting for its key is not usable. {}.": "服务器的密钥设置无法使用：{}。",
  "The app was built for another Firebase project than the server's key is for.":
    "应用所属的 Firebase 项目与服务器密钥的项目不同。",
  "The server's service account may not send, or its project has the API turned off.":
    "服务器的服务账号无权发送，或其项目关闭了该 API。",
  "Google refused the server's key ({}). It may have been deleted, or the server's clock may be wrong.":
    "Google 拒绝了服务器的密钥（{}）。它可能已被删除，或服务器的时钟不准。",
  "Google gave no access token, with status {}.": "Google 没有给出访问令牌（状态码 {}）。",
  "Google's push service answered {}. {}": "Google 的推送服务返回了 {}。{}",
  "It must be the .p8 file of an APNs key, as Apple gives it": "须为 Apple 提供的 APNs 密钥 .p8 文件",
  "It must be the JSON key of a service account, which google-services.json is not":
    "须为服务账号的 JSON 密钥，而不是 google-services.json",
  "It must name a file that can be read ({})": "须指向一个可读取的文件（{}）",
};
