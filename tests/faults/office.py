"""A workspace with its members and rooms, and who may read each."""

from tests.faults.members import Member


class Office:
    def __init__(self, history, http, operator, name, slug):
        self._history, self._http, self._operator = history, http, operator
        self.name, self._slug = name, slug
        self.members, self.everyone, self.rooms, self._private = {}, set(), {}, {}

    def __getitem__(self, handle):
        return self.members[handle]

    def who(self, handle):
        return f"{self.name}/{handle}"

    def readers_of(self, room):
        return self._private.get(room, self.everyone)

    def tag(self, room=None):
        return self._history.new_tag(self.readers_of(room))

    async def add_people(self, *handles):
        """The first is the owner, and so an admin."""
        for handle in handles:
            self._admit(
                handle, await self._operator.call("operator_token", workspace=self._slug, member=handle)
            )
        self.owner = self[handles[0]]

    async def add_external(self, handle):
        await self.owner.call("agent_create", handle=handle, engine="external")
        self._admit(handle, await self.owner.call("token_create", member=handle), is_agent=True)

    async def add_managed(self, handle, computer):
        await self.owner.call(
            "agent_create", handle=handle, engine="managed", model=f"api/{handle}", computer=computer
        )
        self.everyone.add(self.who(handle))

    def _admit(self, handle, issued, **traits):
        self.members[handle] = Member(self._history, self._http, self.who(handle), issued["token"], **traits)
        self.everyone.add(self.who(handle))

    async def add_room(self, name, creator, *others, private=False):
        room = await self[creator].call("room_create", name=name, members=others, private=private)
        self.rooms[name] = room["id"]
        if private:
            self._private[room["id"]] = {self.who(handle) for handle in (creator, *others)}
