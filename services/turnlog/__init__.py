"""turnlog hosts turn-based games with hidden information."""
