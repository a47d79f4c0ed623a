"""PDF files to the DocumentIR."""
