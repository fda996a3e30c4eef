"""One module for each model API that the stand-in speaks."""
