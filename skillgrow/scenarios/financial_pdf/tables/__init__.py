"""Tables of any kind, ruled or not, and pdfplumber as a second reader."""
