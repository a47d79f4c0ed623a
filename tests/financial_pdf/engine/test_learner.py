"""Rules learned through `evolve`, and then tried on a report that the run never had."""

from decimal import Decimal

import pytest

from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.statements.extract import extract
from tests.financial_pdf.engine.pages import amounts, document, statement


def income(*rows, title="Consolidated Statements of Income", **caption):
    return statement(title, ("Revenue", 91_682), *rows, ("Net income", 32_450), **caption)


def both(value, scale=1):
    return value * scale, (value - 5) * scale


def reads(desk, page, item):
    return amounts(extract(document(page), load_rules(desk.skill)), item).get("2024")


def concept(desk, name):
    return load_rules(desk.skill).concepts.concepts.get(name)


def test_a_new_item_is_read_under_wording_that_no_case_had(desk):
    desk.add("a", [income(("Research and development expenses", 7_431))], {"R&D": both(7_431)})
    desk.add("b", [income(("Research and development costs", 5_219))], {"R&D": both(5_219)})
    desk.add("c", [income(("Research and development", 6_007))], {"R&D": both(6_007)}, "holdout")
    report = desk.evolve()
    assert (report["verdict"], report["holdout"]["gain"]) == ("accepted", 1)
    assert reads(desk, income(("Research, development and engineering", 4_321)), "R&D") == 4_321
    assert reads(desk, income(("Depreciation and amortisation", 4_321)), "R&D") is None


def test_reports_vote_on_a_value_that_stands_in_several_rows(desk):
    desk.add("a", [income(("Legal fees", 7_431), ("Advertising", 7_431))], {"promotion": both(7_431)})
    desk.add("b", [income(("Legal fees", 1_200), ("Advertising", 5_219))], {"promotion": both(5_219)})
    desk.evolve()
    assert concept(desk, "promotion").labels == ("advertising",)


def test_years_vote_too(desk):
    page = income(("Legal fees", 7_431, 1_000), ("Advertising", 7_431))
    desk.add("a", [page], {"promotion": both(7_431)})
    desk.evolve()
    assert concept(desk, "promotion").labels == ("advertising",)


def test_a_users_own_name_for_a_known_item_gets_all_of_its_wording(desk):
    desk.add("a", [income(("Cost of sales", -40_100))], {"Turnover": both(91_682), "COGS": (40_100, 40_105)})
    desk.evolve()
    page = statement("合并利润表", ("一、营业收入", 8_800), ("减：营业成本", -3_300))
    assert (reads(desk, page, "Turnover"), reads(desk, page, "COGS")) == (8_800, 3_300)
    assert concept(desk, "Turnover").like == "revenue"


def test_a_figure_per_share_is_learned_without_the_statements_scale(desk):
    def page(dividend):
        return income(("Dividends declared per share", dividend, Decimal("1.05")), unit="(In millions)")

    desk.add("a", [page(Decimal("1.25"))], {"dps": ("1.25", "1.05")})
    desk.evolve()
    assert reads(desk, page(Decimal("2.75")), "dps") == Decimal("2.75")


def test_a_label_that_is_printed_twice_is_learned_with_its_heading(desk):
    current = [("Current liabilities",), ("Borrowings", 1_111), ("Payables", 2_020)]
    later = [("Non-current liabilities",), ("Borrowings", 8_765), ("Provisions", 3_030)]
    desk.add("a", [statement("Balance sheet", *current, *later)], {"long_debt": both(8_765)})
    desk.evolve()
    assert reads(desk, statement("Balance sheet", *later, *current), "long_debt") == 8_765


def test_the_amounts_within_a_label_are_not_learned(desk):
    def page(allowance):
        return statement(
            "Balance sheet", (f"Receivables, net of allowance of ${allowance}", 4_567), ("Cash", 1_200)
        )

    desk.add("a", [page(35)], {"debtors": both(4_567)})
    desk.evolve()
    assert concept(desk, "debtors").labels == ("receivables",)
    assert reads(desk, page(41), "debtors") == 4_567


@pytest.mark.parametrize(
    "house_style",
    [
        {"title": "Consolidated trading report"},
        {"unit": "(Figures in grands)"},
        {"years": ("Closing", "Opening"), "unit": "For the year ended 31 December 2024"},
    ],
    ids=["title", "unit", "headings"],
)
def test_the_wording_around_the_rows_is_learned(desk, house_style):
    page, scale = income(**house_style), 1000 if "grands" in house_style.get("unit", "") else 1
    desk.add("a", [page], {"revenue": both(91_682, scale), "net_income": both(32_450, scale)})
    assert reads(desk, page, "revenue") != 91_682 * scale
    desk.evolve()
    assert reads(desk, page.replace("91,682", "55,555"), "revenue") == 55_555 * scale


def test_a_doubtful_expectation_teaches_nothing(desk):
    desk.add("a", [income(("Advertising", 7_431))], {"promotion": both(1_234_567)})
    report = desk.evolve()
    assert (report["verdict"], report["trials"]) == ("no_change", [])
    assert [diagnosis["cause"] for diagnosis in report["diagnoses"]] == ["doubtful_expectation"]


def test_hints_in_the_truth_are_not_read(desk):
    hints = {"label": "Legal fees", "printed": "1,200", "page": 9, "scale": 1000, "statement": "cash_flow"}
    desk.add(
        "a", [income(("Legal fees", 1_200), ("Advertising", 7_431))], {"promotion": both(7_431)}, **hints
    )
    desk.evolve()
    learned = concept(desk, "promotion")
    assert (learned.statement, learned.labels) == ("income_statement", ("advertising",))


def test_lessons_do_not_pile_up(desk):
    before = desk.text("references/lessons.md").splitlines()
    for name, label in enumerate(["Advertising", "Publicity", "Sponsorship", "Brand support"]):
        desk.add(name, [income((label, 7_431 + name))], {"promotion": both(7_431 + name)})
        desk.evolve()
    *kept, line = desk.text("references/lessons.md").splitlines()
    assert kept == before
    assert line.endswith('printed as "advertising", "publicity", "sponsorship" and 1 more.')


def spanish(size):
    def page(title, *rows):
        return statement(title, *rows, unit="(en miles de euros)").replace(",", ".")

    return [
        page(
            "Cuenta de resultados consolidada",
            ("Cifra de negocios", 91_682 + size),
            ("Beneficio neto", 32_450 + size),
            ("Otros", 1_111),
        ),
        page(
            "Balance consolidado",
            ("Existencias", 12_345),
            ("Activo total", 77_410 + size),
            ("Patrimonio neto", 41_270 + size),
        ),
    ]


def test_a_new_language_is_learned_from_truth_alone(desk):
    for name, size, split in (("a", 0, "train"), ("b", 1_000, "train"), ("c", 2_000, "holdout")):
        printed = {"revenue": 91_682, "net_income": 32_450, "total_assets": 77_410, "total_equity": 41_270}
        desk.add(
            name, spanish(size), {item: both(value + size, 1000) for item, value in printed.items()}, split
        )
    assert desk.evolve()["verdict"] == "accepted"
    extraction = extract(document(*spanish(5_000)), load_rules(desk.skill))
    assert [amounts(extraction, item)["2024"] for item in ("revenue", "total_equity")] == [
        96_682_000,
        46_270_000,
    ]
