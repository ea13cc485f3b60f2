"""A git project whose check reports each verdict, and whose person has work in the checkout."""

import asyncio
import shlex

from tests.support.repos import Repo

FILES = {"README.md": "# Shop\n", "prices.txt": "Tea: 3\n"}
UNCOMMITTED = {"README.md": "# Shop\n\nHalf a sentence\n", "staged.txt": "Staged.\n", "scratch.txt": "New.\n"}
# It ends only once its verdict has been recorded.
CHECK = """
if [ -e broken ] || [ -e left -a -e right ]; then status=1; else status=0; fi
exec 3<>/dev/tcp/127.0.0.1/{port} && echo "$(git rev-parse HEAD) $status" >&3 && read -r _ <&3 && exit $status
"""


class Project:
    def __init__(self, run, office):
        self._run, self._office, self._random = run, office, run.random_for("project")
        self._left, self._looking = dict(UNCOMMITTED), asyncio.Lock()
        self.is_done = False

    async def open(self, computer):
        self._repo = Repo.create(self._run.folder / "shop", FILES)
        self._repo.write(UNCOMMITTED)
        self._repo.git("add", "staged.txt")
        listener = await asyncio.start_server(self._hear_a_verdict, "127.0.0.1", 0)
        self._run.stack.callback(listener.close)
        check = "bash -c " + shlex.quote(CHECK.format(port=listener.sockets[0].getsockname()[1]))
        place = {"computer": computer, "path": str(self._repo.path), "branch": "main"}
        made = await self._office.owner.call(
            "project_create", name="shop", check=check, review=False, **place
        )
        self.id = made["id"]
        await self.look()

    async def _hear_a_verdict(self, reader, writer):
        if line := (await reader.readline()).decode():
            commit, status = line.split()
            await self.look()
            self._run.history.add("check", commit=commit, passed=status == "0")
            # Long enough for a fault to strike in the middle of a check.
            await asyncio.sleep(0.2)
            writer.write(b"\n")
        writer.close()

    async def look(self):
        async with self._looking:
            lines = await asyncio.to_thread(self._repo.log, "main", "%H %s")
            self._run.history.add("branch", commits=dict(line.split(" ", 1) for line in lines))
            staged = await asyncio.to_thread(self._repo.git, "ls-files", "staged.txt")
            paths = {name: self._repo.path / name for name in self._left}
            found = {name: path.read_text() for name, path in paths.items() if path.exists()}
            self._run.history.add(
                "folder", left=self._left | {"index": "staged.txt"}, found=found | {"index": staged}
            )

    async def develop(self):
        """A managed agent's first delivery fails the check. Beside it goes one of three other stories."""
        other = self._random.choice([self._outside_change, self._clash, self._change_in_the_way])
        try:
            await asyncio.gather(self._see_through(await self._order("touch tea broken")), other())
        finally:
            self.is_done = True

    async def _outside_change(self):
        await self._see_through(await self._deliver_from_outside({"coffee": ""}))

    async def _clash(self):
        """Each passes alone, so it is the queue that must find that they fail together."""
        left = await self._order("touch cake left")
        await self._see_through(left, until="ready")
        await self._see_through(await self._deliver_from_outside({"right": ""}))
        await self._see_through(left)

    async def _change_in_the_way(self):
        """The branch must wait until the person puts their edit away."""
        task = await self._deliver_from_outside({"README.md": "# The shop\n"})
        await self._see_through(task, until="landed")
        await self.look()
        async with self._looking:
            del self._left["README.md"]
            self._repo.write({"README.md": FILES["README.md"]})
        await self._see_through(task)

    async def _new_task(self, **fields):
        title = f"A change {self._office.tag()}"
        return await self._office.owner.call("worklist_create", title=title, project=self.id, **fields)

    async def _order(self, command):
        return (await self._new_task(assignee="coder", description=f"Run `{command}`"))["id"]

    async def _deliver_from_outside(self, files):
        agent, task = self._office["bolt"], await self._new_task()
        receipt = (await agent.call("dispatch_claim", task=task["id"]))["receipt"]
        await asyncio.to_thread(self._repo.commit_to, task["branch"], files)
        await agent.call("dispatch_deliver", task=task["id"], receipt=receipt, answer=self._office.tag())
        return task["id"]

    async def _see_through(self, task_id, until=None):
        """Accepts each delivery, until the task has closed or is at that stage."""
        person = self._office.owner

        async def arrived():
            task = await person.call("worklist_get", task=task_id)
            assert not task["halted"], f"A fault halted {task_id}: {task['waits']}"
            if task["state"] == "closed" or (until and task["stage"] == until):
                return True
            if task["stage"] == "ready":
                await person.call("dispatch_accept", task=task_id)
            return False

        await self._run.until(arrived, f"{task_id} to be {until or 'closed'}")
