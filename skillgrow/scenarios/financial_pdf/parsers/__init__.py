"""What other parsers wrote, brought under the same rules: profiles, Markdown, HTML and LAS."""

from skillgrow.scenarios.financial_pdf.parsers.inputs import extract_parsed

__all__ = ["extract_parsed"]
