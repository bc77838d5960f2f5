"""The working as a teacher would write it on the board. `formats/` turns it into a web page or a Word file."""
