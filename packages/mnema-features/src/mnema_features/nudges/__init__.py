"""One-line reminders to record what just happened."""
