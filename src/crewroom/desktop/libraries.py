"""The system's libraries that Qt's wheels need on Linux, by Debian's names."""

ON_DEBIAN = [
    *("libasound2", "libdbus-1-3", "libegl1", "libfontconfig1", "libgbm1", "libgl1", "libglib2.0-0"),
    *("libgssapi-krb5-2", "libnss3", "libxcb-cursor0", "libxcb-icccm4", "libxcb-keysyms1", "libxcb-shape0"),
    *("libxcomposite1", "libxdamage1", "libxkbcommon-x11-0", "libxkbfile1", "libxrandr2", "libxtst6"),
    "libudev1",
]
