"""For a browser that has no push service, or cannot reach it: an open tab shows the notification."""

from crewroom.kernel.calls import Node
from crewroom.kernel.events import Event
from crewroom.notifications.carrier import Device, Parcel
from crewroom.notifications.shapes import PUSH_DELIVERED, PushDelivered


async def deliver(node: Node, device: Device, parcel: Parcel) -> None:
    data = PushDelivered(device=device.id, notification=parcel.notification).model_dump_json()
    node.doorbell.ring(device.owner.workspace, Event(PUSH_DELIVERED.name, data, only_for=device.owner.handle))
