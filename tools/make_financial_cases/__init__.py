"""Generates the bundled financial-pdf cases: `python -m tools.make_financial_cases`.

Every issuer is fictional. A case's PDF and its truth are both printed from the same seeded books.
"""
