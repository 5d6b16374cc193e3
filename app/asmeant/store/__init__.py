"""What the user keeps on disk."""
