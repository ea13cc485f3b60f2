; windows_setup.py defines Version and App.
#define Start "-X utf8 -s -P -m crewroom desktop"

[Setup]
AppId=Crewroom.Desktop
AppName=Crewroom
AppVersion={#Version}
DefaultDirName={autopf}\Crewroom
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
SetupIconFile={#App}\crewroom.ico
UninstallDisplayIcon={app}\crewroom.ico
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An upgrade must leave no module of the old version behind.
Type: filesandordirs; Name: "{app}\python"

[Files]
Source: "{#App}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Crewroom"; Filename: "{app}\python\pythonw.exe"; Parameters: "{#Start}"; IconFilename: "{app}\crewroom.ico"; AppUserModelID: "Crewroom.Desktop"

[Registry]
; The app writes this value when it is told to start at login.
Root: HKCU; Subkey: "Software\Microsoft\Windows\CurrentVersion\Run"; ValueType: none; ValueName: "Crewroom"; Flags: dontcreatekey uninsdeletevalue

[Run]
Filename: "{app}\python\pythonw.exe"; Parameters: "{#Start}"; Description: "{cm:LaunchProgram,Crewroom}"; Flags: postinstall nowait skipifsilent

[UninstallDelete]
Type: filesandordirs; Name: "{app}\python"
