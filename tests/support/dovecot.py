"""A real IMAP server: Dovecot 2.3 on loopback, in a scratch folder, as root or as any user."""

import asyncio
import grp
import imaplib
import os
import pwd
import shutil
import socket
import tempfile
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from tests.support.certificates import self_signed
from tests.support.crew import eventually

PASSWORD = 'dummy "pass" \\ word'

_CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
listen = 127.0.0.1
protocols = imap
ssl_cert = <{certificate}
ssl_key = <{key}
auth_failure_delay = 0
auth_username_chars =
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
first_valid_gid = 0
mail_location = maildir:~/mail
mail_fsync = never
passdb {{
  driver = passwd-file
  args = {folder}/passwords/%u
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/homes/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


class Mailbox:
    """One account, as its person's mail program reaches it."""

    def __init__(self, server, address):
        self.server, self.address = server, address
        self.set_password(PASSWORD)

    @property
    def settings(self):
        """For `imap_set`."""
        return {
            "address": self.address,
            "host": "127.0.0.1",
            "port": self.server.tls_port,
            "password": self.password,
        }

    def set_password(self, password):
        self.password = password
        file = self.server.folder / "passwords" / self.address
        file.write_text(f"{self.address}:{{PLAIN}}{password}\n")
        file.chmod(0o644)

    async def until_password_works(self):
        """Dovecot reads a changed file of passwords at most once a second."""

        async def works():
            with suppress(imaplib.IMAP4.error):
                return await self.run(lambda client: client.noop())
            return None

        await eventually(works)

    async def run(self, work):
        def logged_in():
            with imaplib.IMAP4("127.0.0.1", self.server.port, timeout=60) as client:
                client.authenticate("PLAIN", lambda _: f"\0{self.address}\0{self.password}".encode())
                return work(client)

        return await asyncio.to_thread(logged_in)

    async def receive(self, raw, folder="INBOX", at=None):
        status, _ = await self.run(lambda client: client.append(folder, None, at, raw))
        assert status == "OK"

    async def unread(self):
        def count(client):
            client.select(readonly=True)
            return len(client.search(None, "UNSEEN")[1][0].split())

        return await self.run(count)


class Dovecot:
    def __init__(self, folder):
        self.folder = folder
        self.certificate, self.key = self_signed(folder)
        with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
            self.port, self.tls_port = one.getsockname()[1], other.getsockname()[1]

    def mailbox(self, address):
        return Mailbox(self, address)

    def _configure(self):
        # Dovecot reads no mail as root.
        user = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
        self.folder.chmod(0o755)
        for name in ("homes", "passwords"):
            (self.folder / name).mkdir()
            os.chown(self.folder / name, user.pw_uid, user.pw_gid)
        names = {"user": user.pw_name, "group": grp.getgrgid(user.pw_gid).gr_name}
        (file := self.folder / "dovecot.conf").write_text(_CONFIGURATION.format(**vars(self), **names))
        return file

    @classmethod
    @asynccontextmanager
    async def running(cls):
        program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
        assert program, "The IMAP tests need Dovecot: sudo apt install dovecot-imapd"
        # Not under pytest's folder, which only its owner may enter.
        with tempfile.TemporaryDirectory(prefix="dovecot-", ignore_cleanup_errors=True) as folder:
            server = cls(Path(folder))
            process = await asyncio.create_subprocess_exec(program, "-F", "-c", server._configure())

            def has_started():
                assert process.returncode is None, "Dovecot did not start. These settings need version 2.3."
                return (log := server.folder / "log").exists() and "starting up" in log.read_text()

            try:
                await eventually(has_started)
                yield server
            finally:
                if process.returncode is None:
                    process.terminate()
                await process.wait()
