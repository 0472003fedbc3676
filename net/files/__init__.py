"""What a network table keeps on disk: private files and seat tokens."""
