"""The games that ship with turnlog. All are laid out alike, and none imports another."""
