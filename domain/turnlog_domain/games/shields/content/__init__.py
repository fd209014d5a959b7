"""What a shields pack may hold, how it is checked, and how it is put into English."""
