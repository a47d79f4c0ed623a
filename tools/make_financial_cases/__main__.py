"""Write the cases into replay_cases/financial-pdf, or into the folder given."""

import argparse
import json
from pathlib import Path

from tools.make_financial_cases.drawing import draw
from tools.make_financial_cases.issuers import ISSUERS
from tools.make_financial_cases.report import compose, truth

_BUNDLED = Path(__file__).resolve().parents[2] / "replay_cases" / "financial-pdf"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=_BUNDLED)
    parser.add_argument("--seed", type=int, default=0, help="another seed gives other figures and wording")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for issuer in ISSUERS:
        report = compose(issuer, arguments.seed)
        (arguments.folder / f"{issuer.id}.pdf").write_bytes(draw(report))
        (arguments.folder / f"{issuer.id}.json").write_text(_as_json(truth(report)), "utf-8", newline="\n")
    print(f"Wrote {len(ISSUERS)} cases to {arguments.folder}")


def _as_json(data: dict[str, object]) -> str:
    """JSON with one expected figure to a line, so that it reads like a table."""
    text = json.dumps(data, ensure_ascii=False, indent=1)
    return text.replace("\n  {\n   ", "\n  {").replace(",\n   ", ", ").replace("\n  }", "}") + "\n"


if __name__ == "__main__":
    main()
