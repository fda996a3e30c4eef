"""Moving rules and cues after a file or folder is renamed, and noticing such a rename."""
