"""The battlefield's geometry: hexes, sets of hexes, squads' formations and terrain."""
