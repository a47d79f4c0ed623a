"""One test for each kind of layout."""

from decimal import Decimal

import pytest

from tests.financial_pdf.engine.pages import INCOME, amounts, read


def test_a_fact_is_tied_to_its_cell_heading_and_unit():
    extraction = read(INCOME)
    fact = next(fact for fact in extraction.facts if (fact.concept, fact.year) == ("cost_of_revenue", "2023"))
    assert (fact.amount, fact.currency, fact.label) == (-35_200_000, "USD", "Cost of sales")
    assert (fact.cell.text, fact.heading.text) == ("(35,200)", "2023")
    assert fact.unit.phrase.text == "(In thousands of US dollars)"
    assert fact.heading.bbox[3] < fact.cell.bbox[1]
    assert (extraction.company, extraction.period) == ("Harbour Lamps Inc.", "2024")
    assert extraction.tables[0].title.text == "Consolidated Statements of Income"
    assert extraction.warnings == ("No balance sheet was found.", "No cash flow was found.")


REVENUE_LAYOUTS = {
    "oldest year first, and notes": """
        Group income statement
                                  Note      2023      2024
                                              £m        £m
        Revenue                      2       900     1,100
        Cost of sales             3, 4     (500)     (600)
        Operating profit             5       400       500
    """,
    "group and company columns": """
        Statements of profit or loss
                                           Group             Company
                                Note     2024     2023     2024     2023
                                           $m       $m       $m       $m
        Revenue                    4    1,100      900      310      250
        Cost of sales                   (600)    (500)    (110)    (100)
        Profit for the year               500      400      200      150
    """,
    "company columns first": """
        Statements of profit or loss
        (in millions)
                                          Company              Group
                                         2024     2023     2024     2023
        Revenue                           310      250    1,100      900
        Cost of sales                   (110)    (100)    (600)    (500)
        Profit for the year               200      150      500      400
    """,
    "quarter beside the year to date": """
        Condensed Consolidated Statements of Operations
        (in millions, except shares in thousands)
                                   Three Months Ended    Nine Months Ended
                                      September 30,        September 30,
                                      2024      2023       2024      2023
        Net sales                  $   410   $   300    $ 1,100   $   900
        Cost of sales                  210       200        600       500
        Net income                     200       100        500       400
    """,
    "three quarters beside two years": """
        Statement of Consolidated Financial Results
                                                                     (₹ in million)
                                            Quarter ended                   Year ended
        Particulars               31.03.2024  31.12.2023  31.03.2023  31.03.2024  31.03.2023
        Revenue from operations       310.00      290.00      240.00    1,100.00      900.00
        Other income                    1.00        2.00        3.00        9.00        8.00
        Total income                  311.00      292.00      243.00    1,109.00      908.00
    """,
    "a convenience translation": """
        CONSOLIDATED STATEMENTS OF COMPREHENSIVE INCOME
        (Amounts in millions, except per share data)
                                    For the year ended December 31,
                                     2023        2024        2024
                                      RMB         RMB         US$
        Total revenues                900       1,100         151
        Cost of revenues            (500)       (600)        (82)
        Net income                    400         500          69
    """,
    "exceptional items in columns of their own": """
        Consolidated income statement
                                         2024                              2023
                              Underlying  Exceptional    Total  Underlying  Exceptional    Total
                                      £m           £m       £m          £m           £m       £m
        Revenue                    1,090           10    1,100         880           20      900
        Cost of sales              (590)         (10)    (600)       (470)         (30)    (500)
        Operating profit             500            1      501         410         (10)      400
    """,
    "columns of change": """
        Consolidated income statement
        € million                     2024      2023    Change   Change in %
        Sales                        1,100       900       200          22.2
        Cost of sales                 -600      -500      -100          20.0
        Gross profit                   500       400       100          25.0
    """,
    "decimal commas and spaces between thousands": """
        Consolidated income statement
        MSEK                      Note       2024       2023
        Net sales                    2    1 100,0      900,0
        Cost of goods sold                 −600,5     −500,5
        Gross profit                        499,5      399,5
    """,
    "full stops between thousands": """
        Consolidated statement of profit or loss
        in TEUR                           2023/24    2022/23
        Revenue                         1.100.000    900.000
        Cost of sales                    -600.000   -500.000
        Gross profit                      500.000    400.000
    """,
    "Indian grouping and numbered rows": """
        Consolidated Statement of Profit and Loss for the year ended 31st March, 2024
        (All amounts in ₹ lakhs, unless otherwise stated)
                                                 Note     Year ended        Year ended
              Particulars                         No.  31st March, 2024  31st March, 2023
        I     Revenue from operations              21         11,000.00          9,000.00
        II    Other income                         22       1,20,000.00       1,10,000.00
        III   Total income (I + II)                         1,31,000.00       1,19,000.00
    """,
    "a year that ends in the first days of January": """
        Consolidated Statements of Earnings
        (millions)
                                   December 28, 2024    January 1, 2024
        Net sales                              1,100                900
        Cost of sales                            600                500
        Net earnings                             500                400
    """,
    "leader dots": """
        CONSOLIDATED STATEMENTS OF OPERATIONS
        (Dollars in millions)
                                                2024      2023
        Net revenues....................... $  1,100  $    900
        Cost of revenues . . . . . . . . .       600       500
        Net income.........................      500       400
    """,
    "a total with no label": """
        Consolidated Statements of Income
        (in millions)                        2024      2023
        Revenues
          Rooms                               700       600
          Food                                400       300
                                            1,100       900
        Expenses
          Rooms                               300       200
          Food                                100       150
                                              400       350
    """,
    "this period and last": """
                           合并利润表
                          2024年1-6月
        编制单位：青石灯具股份有限公司          单位：百万元
        项目                    附注       本期金额      上期金额
        一、营业总收入                     1,150.00        950.00
        其中：营业收入        七、61       1,100.00        900.00
              利息收入                        50.00         50.00
    """,
    "Minguo years, row codes and percentages": """
                          合併綜合損益表
                                                    單位：新台幣百萬元
                                          113年度           112年度
        代碼  項目            附註         金額     %        金額     %
        4000  營業收入      六(十九)   $  1,100   100     $   900   100
        5000  營業成本      六(五)    (     600) ( 55)   (    500) ( 56)
        5900  營業毛利                      500    45         400    44
    """,
    "two languages, and years in numerals": """
        Consolidated Statement of Profit or Loss
        綜合損益表
                                                       二零二四年    二零二三年
                                               附註      百萬港元      百萬港元
        Revenue                 收益              5         1,100           900
        Cost of sales           銷售成本                    (600)         (500)
        Gross profit            毛利                          500           400
    """,
    "years down the side": """
        Consolidated income statement
        (in millions)
        Year        Revenue    Gross profit    Net income
        FY2024        1,100             500           310
        FY2023          900             400           250
    """,
    "weeks, and a total below the sales": """
        CONSOLIDATED STATEMENTS OF INCOME
        (amounts in millions, except per share data)
                                   52 Weeks Ended   53 Weeks Ended
                                    September 1,     September 3,
                                        2024             2023
        REVENUE
          Net sales                  $   1,000        $     850
          Membership fees                  100               50
             Total revenue               1,100              900
    """,
    "the unit below the rows": """
        Consolidated income statement
                                     2024      2023
        Revenue                     1,100       900
        Cost of sales               (600)     (500)
        Gross profit                  500       400

        Amounts in EUR millions
    """,
    "a translation before the amounts": """
        Consolidated Statements of Income
                                 Thousands of
                                 U.S. dollars         Millions of yen
                                     2024            2024       2023
        Net sales                 $ 7,264         ¥ 1,100     ¥  900
        Cost of sales               3,962             600        500
        Gross profit                3,302             500        400
    """,
    "ranges of dates over two lines": """
        Consolidated Statements of Income
                                                          (Millions of yen)
                                  Previous fiscal year    Current fiscal year
                                  (From April 1, 2022     (From April 1, 2023
                                  to March 31, 2023)      to March 31, 2024)
        Net sales                              900                 1,100
        Cost of sales                          500                   600
        Gross profit                           400                   500
    """,
    "last year to the left of the labels": """
        Consolidated income statement
          2023    SEK million               2024
           900    Revenue                  1,100
       (1,500)    Cost of sales          (1,600)
         1,400    Gross profit             1,500
       (1,100)    Staff costs               (90)
    """,
    "the parent company to the left of the labels": """
        Income statement
            Parent company                                    Group
          2023      2024    NOK million        Note      2024      2023
         1,200     1,300    Revenue               3     1,100       900
       (1,100)   (1,150)    Cost of sales               (600)     (500)
         1,100     1,150    Gross profit                  500       400
          (10)      (20)    Staff costs           4      (90)      (80)
    """,
    "the year over the total only": """
        Consolidated income statement
                                Before                            Before
                           exceptional  Exceptional          exceptional  Exceptional
                                 items        items    2024        items        items    2023
                                    £m           £m      £m           £m           £m      £m
        Revenue                  1,090           10   1,100          880           20     900
        Cost of sales            (590)         (10)   (600)        (470)         (30)   (500)
        Operating profit           500            1     501          410         (10)     400
    """,
    "inner columns for the parts of a total": """
        Group profit and loss account
                                         2024                2023
                                      £m        £m        £m        £m
        Turnover                             1,100                 900
        Distribution costs           100                  90
        Administrative expenses      200                 190
                                             (300)               (280)
        Operating profit                       800                 620
    """,
    "a third quarter beside nine months, in Chinese": """
                           合并利润表
                          2024年1—9月
                                                   单位：百万元 币种：人民币
        项目          2024年第三季度  2023年第三季度  2024年前三季度  2023年前三季度
                        （7-9月）       （7-9月）       （1-9月）       （1-9月）
        一、营业收入        310.00          240.00        1,100.00          900.00
        减：营业成本        110.00          140.00          600.00          500.00
        二、营业利润        200.00          100.00          500.00          400.00
    """,
    "the entity below the year": """
                           2024年度合并及公司利润表
                     （除特别注明外，金额单位为人民币百万元）
                                   2024年度  2023年度  2024年度  2023年度
        项目              附注         合并      合并      公司      公司
        一、营业收入    四(38)        1,100       900     1,000       800
        减：营业成本    四(38)        (600)     (500)     (550)     (450)
        二、营业利润                    500       400       450       350
    """,
    "letter-spaced Chinese": """
                           合 并 利 润 表
                           2024 年度
                                              单位：百万元
        项    目            注释号      本 期 数      上年同期数
        一、营 业 收 入       1         1,100.00          900.00
        减：营业成本          1           600.00          500.00
        二、营业利润                      500.00          400.00
    """,
    "Minguo quarters and half years": """
                          合併綜合損益表
                 民國113年及112年1月1日至6月30日
                                                    單位：新台幣百萬元
                        113年4月1日至6月30日  112年4月1日至6月30日  113年1月1日至6月30日  112年1月1日至6月30日
        代碼  項目            金額     %            金額     %            金額     %            金額     %
        4000  營業收入     $   510   100         $   400   100        $  1,100   100         $   900   100
        5000  營業成本         300    59             200    50             600    55             500    56
        5900  營業毛利         210    41             200    50             500    45             400    44
    """,
    "navigation in the margin": """
                      Consolidated income statement
        Overview      For the year ended 31 March 2024
                                                     2024      2023
                                            Note       £m        £m
        Strategy      Revenue                  2    1,100       900
                      Cost of sales                 (600)     (500)
        Governance    Gross profit                    500       400
                      Staff costs                   (100)      (90)
                      Operating profit                400       310
    """,
    "prose beside the table": """
        Consolidated income statement
                                    2024      2023        The group grew in all of its
                                      £m        £m        markets during 2024, and its
        Revenue                    1,100       900        margin rose by 2 points as the
        Cost of sales              (600)     (500)        new plant came into use. The
        Gross profit                 500       400        board expects more of the same.
    """,
    "a title without the word statement": """
        STATEMENT 1
        Consolidated Results of Operations for the Years Ended December 31
        (Dollars in millions except per share data)
                                                 2024      2023
        Sales and revenues:
        Sales of machinery                    $ 1,000   $   850
        Revenues of financial products            100        50
        Total sales and revenues                1,100       900
    """,
}


@pytest.mark.parametrize("page", REVENUE_LAYOUTS.values(), ids=REVENUE_LAYOUTS)
def test_revenue_is_read(page):
    assert amounts(read(page, size=(700, 842)), "revenue") == {"2024": 1_100_000_000, "2023": 900_000_000}


def test_detached_brackets_make_a_figure_negative():
    extraction = read(REVENUE_LAYOUTS["Minguo years, row codes and percentages"])
    assert amounts(extraction, "cost_of_revenue") == {"2024": -600_000_000, "2023": -500_000_000}


BALANCE = """
                     1、合并资产负债表
                       2024年12月31日
                                                  单位：元
    项目                       期末余额           期初余额
    流动资产：
      货币资金             1,000,000.00         800,000.00
      应收账款                                  200,000.00
"""


def test_a_statement_runs_on_with_no_header_until_the_parent_companys():
    extraction = read(
        BALANCE,
        """
        流动资产合计           1,000,000.00       1,000,000.00
        负债合计                                    300,000.00
                         2、母公司资产负债表
        项目                       期末余额           期初余额
        资产总计                 700,000.00         600,000.00
        负债合计                 100,000.00          90,000.00
        """,
    )
    assert amounts(extraction, "total_current_assets") == {"2024": 1_000_000, "2023": 1_000_000}
    assert amounts(extraction, "total_liabilities") == {"2023": 300_000}
    assert amounts(extraction, "total_assets") == {}


def test_a_title_at_the_foot_of_a_page_heads_the_next():
    title, rest = BALANCE.split("单位：元")
    assert amounts(read(title + "单位：万元", rest), "cash_and_equivalents")["2023"] == 8_000_000_000


def test_wrapped_labels_and_figures_that_break_in_their_cells():
    extraction = read("""
                          合并现金流量表
        项目                            2024年度            2023年度
        收到的税费返还                  5,000.00            4,000.00
        经营活动产生的现金流
        ^                           1,200,000.00        1,100,000.00
        ^量净额
        收回投资收到的现金                100.00              200.00
        取得投资收益收到的现金            100.00              200.00
                                               -
        ^投资活动产生的现金流量净额                       -90,000.00
        ^                      12,345,678,901.23
        吸收投资收到的现金                100.00              200.00
        取得借款收到的现金                100.00              200.00
                              123,456,789,012.3
        ^筹资活动产生的现金流量净额                        70,000.00
        ^                                     4
    """)
    assert amounts(extraction, "operating_cash_flow") == {"2024": 1_200_000, "2023": 1_100_000}
    assert amounts(extraction, "investing_cash_flow") == {"2024": Decimal("-12345678901.23"), "2023": -90_000}
    assert amounts(extraction, "financing_cash_flow")["2024"] == Decimal("123456789012.34")


def test_the_tail_of_a_wrapped_label_is_not_a_row_of_its_own():
    extraction = read("""
        Consolidated Statements of Income
                                                       2024      2023
        Income from continuing operations before
          income taxes                                1,500     1,400
        Provision for income taxes                      300       280
        Net income attributable to
          noncontrolling interests                       20        10
        Net income attributable to Harbour            1,180     1,110
    """)
    assert amounts(extraction, "income_before_tax") == {"2024": 1500, "2023": 1400}
    assert amounts(extraction, "income_tax") == {"2024": 300, "2023": 280}
    assert amounts(extraction, "net_income") == {}


def test_halves_side_by_side():
    extraction = read("""
                                      合并资产负债表
        单位：千元
        资产            2024年末    2023年末   负债和股东权益    2024年末    2023年末
        货币资金           1,000         900   短期借款             2,000       1,900
        存货               4,000       3,100   应付账款             1,000       1,100
        流动资产合计       5,000       4,000   负债合计             3,000       3,000
        固定资产           2,000       2,000   股东权益合计         4,000       3,000
        资产总计           7,000       6,000   负债和股东权益总计   7,000       6,000
    """)
    assert amounts(extraction, "total_assets") == {"2024": 7_000_000, "2023": 6_000_000}
    assert amounts(extraction, "total_equity") == {"2024": 4_000_000, "2023": 3_000_000}


def test_two_statements_on_one_spread():
    left = INCOME.strip("\n").splitlines()[1:]
    right = [
        "Consolidated Balance Sheets",
        "(In millions)",
        "                                2024        2023",
        "Cash and cash equivalents      1,200       1,100",
        "Inventories                    2,000       1,900",
        "Total current assets           3,200       3,000",
        "Goodwill                       1,000       1,000",
        "Total assets                   4,200       4,000",
        "Total liabilities              2,200       2,100",
        "Total equity                   2,000       1,900",
    ]
    extraction = read("\n".join(f"{a:88}{b}" for a, b in zip(left, right, strict=True)), size=(842, 595))
    assert amounts(extraction, "revenue")["2024"] == 91_682_000
    assert amounts(extraction, "total_assets")["2024"] == 4_200_000_000


def test_a_row_with_no_label_counts_only_if_it_is_the_total():
    page = """
        Consolidated balance sheet
                                     2024      2023
        Current assets
        Inventories                 1,200     1,100
        Cash at bank                  300       200
                                    {}     1,300
    """
    assert amounts(read(page.format("1,500")), "total_current_assets") == {"2024": 1500, "2023": 1300}
    assert amounts(read(page.format("9,900")), "total_current_assets") == {}


def test_the_owners_share_of_equity_is_not_the_total():
    page = """
        Consolidated Balance Sheets
                                                 2024      2023
        Total liabilities                       5,000     4,000
        Total stockholders' equity              2,000     1,900
        {:30}            100        90
        Total liabilities and equity            7,100     5,990
    """
    assert amounts(read(page.format("Noncontrolling interests")), "total_equity") == {}
    assert amounts(read(page.format("Commitments")), "total_equity") == {"2024": 2000, "2023": 1900}


def test_earnings_per_share_are_told_from_the_number_of_shares_and_left_unscaled():
    extraction = read(
        INCOME
        + """\
    Weighted average shares used per share
      Basic                               12,000      11,000
      Diluted                             12,500      11,500
    Net income per share
      Basic                                 2.70        2.61
      Diluted                               2.60        2.50
    """
    )
    assert amounts(extraction, "eps_basic")["2024"] == Decimal("2.70")
    assert amounts(extraction, "eps_diluted")["2023"] == Decimal("2.50")


def test_numbers_within_a_label_form_no_column():
    extraction = read("""
        Consolidated Balance Sheets
                                                                2024      2023
        Receivables, net of allowance of 1,021 and 1,025       5,000     4,000
        Preferred stock: Authorized - 400,000 shares               —         —
        Total assets                                           7,100     5,990
    """)
    assert len(extraction.tables[0].columns) == 2
    assert extraction.tables[0].rows[0].label == "Receivables, net of allowance of 1,021 and 1,025"


def test_the_statements_are_found_among_summaries_and_notes():
    def statement(title, *rows):
        return "\n".join(
            [title, f"{'(in millions)':40}2024      2023", *(f"{r:36}{v:8,}{v - 5:10,}" for r, v in rows)]
        )

    prose = "\n".join(["The group's results are set out in the consolidated statements of income below."] * 9)
    rows = [("Costs", 1000 + n) for n in range(8)]
    extraction = read(
        "Consolidated Statements of Income          61\nConsolidated Balance Sheets                62",
        statement("Summary Consolidated Statements of Income", ("Revenue", 1111), *rows),
        *[prose] * 40,
        statement("Consolidated Statements of Income", ("Revenue", 2222), *rows[:2]),
        *[prose] * 40,
        statement("Consolidated Statements of Income", ("Revenue", 3333), *rows),
        statement("Consolidated Balance Sheets", ("Total assets", 4444), *rows),
        statement("Consolidated Statements of Cash Flows", ("Net cash from operating activities", 5555)),
        "Notes to Consolidated Financial Statements\n" + prose,
        *[prose] * 40,
        statement("Condensed Balance Sheets", ("Total assets", 6666), *rows, *rows),
        statement("Parent Company Statements of Income", ("Revenue", 7777), *rows, *rows),
    )
    assert {fact.concept: fact.cell.text for fact in extraction.facts if fact.year == "2024"} == {
        "revenue": "3,333",
        "total_assets": "4,444",
        "operating_cash_flow": "5,555",
    }
