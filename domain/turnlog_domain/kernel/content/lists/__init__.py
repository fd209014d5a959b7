"""Reading decks and armies as people type them, and as builders and spreadsheets export them."""
