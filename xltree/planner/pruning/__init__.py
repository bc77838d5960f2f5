"""Cuts a grown tree back."""
