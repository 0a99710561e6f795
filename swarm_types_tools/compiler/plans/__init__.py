"""What the front end answers, what that was made from, and where it is kept."""
