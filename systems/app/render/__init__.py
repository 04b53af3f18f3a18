"""Drawing. It runs outside the tick and never changes the simulation."""
