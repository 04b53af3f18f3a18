"""Commands, plans and motion queues."""
