"""The console, the screens and the keyboard of a run."""
