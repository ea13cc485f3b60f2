"""How a private PostgreSQL is reached, whom it runs as, and how it is kept from outliving us."""

import sys

if sys.platform == "win32":
    from crewroom.system.windows import postgres as host
else:
    from crewroom.system.unix import postgres as host

__all__ = ["host"]
