"""The commands for those who write games, packs and clients."""
