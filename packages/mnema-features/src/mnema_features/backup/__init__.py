"""One encrypted file with a person's keys and their private and global trees."""
