"""A balance report for people."""

from .document import balance_document, balance_page, is_balance_page

__all__ = ["balance_document", "balance_page", "is_balance_page"]
