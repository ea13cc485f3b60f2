"""A .deb that installs into /opt/crewroom. Unpacked anywhere else, it runs from there."""

import os
import platform
from pathlib import Path

import bundle
from crewroom import __version__
from crewroom.desktop.libraries import ON_DEBIAN

_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
_MENU_ENTRY = f"""\
[Desktop Entry]
Type=Application
Name=Crewroom
Comment={bundle.SUMMARY}
Comment[zh_CN]=人与 AI 智能体同在一个团队的聊天工具
Exec=/opt/crewroom/crewroom desktop
Icon=crewroom
Terminal=false
Categories=Network;Chat;
StartupWMClass=crewroom
SingleMainWindow=true
"""


def build(scratch: Path, into: Path) -> Path:
    os.umask(0o022)
    root, architecture = scratch / "root", _ARCHITECTURES[platform.machine()]
    bundle.fill(root / "opt/crewroom/python", "/opt/crewroom/python")
    bundle.write(root / "opt/crewroom/crewroom", bundle.COMMAND, executable=True)
    bundle.write(root / "usr/share/applications/crewroom.desktop", _MENU_ENTRY)
    bundle.write(root / "usr/share/doc/crewroom/copyright", (bundle.CHECKOUT / "LICENSE").read_text("utf-8"))
    bundle.save_icon(root / "usr/share/icons/hicolor/512x512/apps/crewroom.png")
    (root / "usr/bin").mkdir()
    (root / "usr/bin/crewroom").symlink_to("../../opt/crewroom/crewroom")
    kilobytes = sum(file.lstat().st_size for file in root.rglob("*")) // 1024
    fields = {
        "Package": "crewroom",
        "Version": __version__,
        "Architecture": architecture,
        "Maintainer": "The Crewroom authors",
        "Section": "net",
        "Installed-Size": kilobytes,
        "Depends": ", ".join(["libc6 (>= 2.34)", *ON_DEBIAN]),
        "Recommends": "bubblewrap, git, xdg-utils, fonts-noto-cjk, fonts-noto-color-emoji",
        "Description": bundle.SUMMARY,
    }
    bundle.write(root / "DEBIAN/control", "".join(f"{name}: {value}\n" for name, value in fields.items()))
    package = into / f"crewroom_{__version__}_{architecture}.deb"
    bundle.run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z3", "--build", root, package)
    return package
