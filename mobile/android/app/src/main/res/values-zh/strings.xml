<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="no_app_for_link">这部手机上没有能打开该链接的应用。</string>
</resources>
