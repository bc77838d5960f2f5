"""Each of the page's screens, as HTML."""
