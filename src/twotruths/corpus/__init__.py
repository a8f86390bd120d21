"""The corpus folder: its type, its cleaning, the readers that make one, and its release."""
