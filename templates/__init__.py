"""The built-in lessons and the theme."""
