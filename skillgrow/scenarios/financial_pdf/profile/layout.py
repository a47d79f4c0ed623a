"""Where each file lies in a profile's folder."""

from pathlib import Path

MARKDOWN = "raw/parsed.md"
TABLES = "normalized/normalized_tables.json"
SUMMARY = "normalized/financial_summary.json"
QUALITY = "evaluation/quality_checks.json"
META = "meta/run_meta.json"
STANDARD = (MARKDOWN, TABLES, SUMMARY, QUALITY, META)

EVIDENCE = "evidence/evidence_pack.json"
EXTRACTION = "raw/skillgrow_extraction.json"
ARTIFACTS = (*STANDARD, EVIDENCE, EXTRACTION)

MANIFEST = "review/manifest.json"
REPORT = "review/report.md"
REQUEST = "review/review_request.json"
EARLIER_RUNS = "review/runs"


def is_profile(folder: Path) -> bool:
    """True of a profile that has lost some of its files too, so that a check can say which."""
    return any((folder / name).is_file() for name in (*ARTIFACTS, MANIFEST))


def find_profiles(path: Path) -> list[Path]:
    """The folder itself, or the profiles beneath it."""
    if not path.is_dir():
        return []
    if is_profile(path):
        return [path]
    children = [child for child in sorted(path.iterdir()) if not child.is_symlink() or is_profile(child)]
    return [profile for child in children for profile in find_profiles(child)]
