"""The writers of a Document. They know nothing of trees."""

from collections.abc import Callable

from xltree.documents.model import Document
from xltree.errors import InputError


def word_writer(instead: str) -> Callable[[Document], bytes]:
    """`instead` tells the user what to do where Word files cannot be written, as in a browser."""
    try:
        from xltree.documents.formats.word import word_bytes
    except ImportError:
        raise InputError(f"A Word file needs python-docx, which is not installed here. {instead}") from None
    return word_bytes
