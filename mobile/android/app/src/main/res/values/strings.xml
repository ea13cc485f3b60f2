<?xml version='1.0' encoding='utf-8'?>
<resources>
    <string name="app_name" translatable="false">Crewroom</string>
    <string name="title_activity_main" translatable="false">Crewroom</string>
    <string name="package_name" translatable="false">app.crewroom.mobile</string>
    <string name="custom_url_scheme" translatable="false">app.crewroom.mobile</string>
    <string name="no_app_for_link">No app on this phone can open that link.</string>
</resources>
