"""3D avatars: VRM models and motions. In code they are figures, since a member's picture is an avatar."""
