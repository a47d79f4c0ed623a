"""Bounds on input, set well above real use so that a hostile or broken file is refused quickly."""

MB = 1 << 20

TEXT_FILE_BYTES = 64 * MB
YAML_FILE_BYTES = 16 * MB
SKILL_BYTES = 256 * MB
OUTPUT_FILES_BYTES = 32 * MB
WORKBOOK_UNPACKED_BYTES = 512 * MB
NESTING = 64
YAML_ALIAS_NODES = 1_000_000
REGEX_SECONDS = 1.0
