"""Desktop control: an agent's eyes and hands on this computer's screen."""
