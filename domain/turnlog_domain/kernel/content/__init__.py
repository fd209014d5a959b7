"""What designers and players write: packs, deck lists and scenarios."""
