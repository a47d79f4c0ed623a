"""The shipped rules against the wording of US GAAP, IFRS, CAS, Hong Kong and Taiwan statements."""

import pytest

from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.rules.schemas import FOLDER, schema_files
from skillgrow.scenarios.financial_pdf.statements.titles import Titles
from skillgrow.scenarios.financial_pdf.statements.units import scale_in
from tests.financial_pdf.engine.pages import SKILL, read, statement

RULES = load_rules(SKILL)
TITLES = {
    "income_statement": "Income statement",
    "balance_sheet": "Balance sheet",
    "cash_flow": "Cash flow statement",
}

LABELS = {
    "revenue": """
        Total operating revenues | Net operating revenues | Revenues, net | Total revenue, net | Turnover
        Total sales and revenues | Revenue from contracts with customers | Sales revenue | Group revenue
        Revenue from continuing operations | Total net sales and revenue | Net product sales and revenues
        Operating revenue | Revenue from sale of goods | Revenue from rendering of services | Sales, net
        Total revenues, net of interest expense | Revenue from operations (net) | Sales and other revenues
        其中：营业收入 | 一、营业总收入 | 營業收入淨額 | 收益 | 營業額 | 銷貨收入淨額 | 一、主营业务收入
        淨收益
    """,
    "cost_of_revenue": """
        Cost of sales (exclusive of depreciation shown below) | Total cost of revenues | Cost of net revenue
        Cost of merchandise sold | Cost of products and services sold | Total cost of goods and services sold
        Cost of sales and services | Cost of revenue, exclusive of depreciation | Costs of sales
        Cost of goods sold, buying and occupancy costs | Total cost of products and services
        减：营业成本 | 其中：营业成本 | 營業成本合計 | 銷售成本 | 銷售及提供服務成本 | 已售貨品成本
    """,
    "operating_income": """
        Operating (loss) income | Operating income/(loss) | (Loss)/profit from operations | Operating loss
        Earnings from operations | Results from operating activities | Operating profit / loss
        Income (loss) from operations | Total operating income (loss) | Operating earnings | Operating result
        Operating loss for the year | Loss from operating activities | Consolidated operating income
        三、营业利润（亏损以“－”号填列） | 營業淨利 | 營業利益（損失） | 經營溢利 | 經營（虧損）／溢利
        經營活動溢利 | 營業淨損 | 二、营业亏损 | 经营利润/(亏损)
    """,
    "income_before_tax": """
        Income before provision for income taxes | (Loss) earnings before income taxes
        Profit before taxation
        Income from continuing operations before taxes and equity in earnings of affiliates
        Loss before income tax expense from continuing operations | Profit/(loss) before tax
        Income before income taxes and noncontrolling interests | Earnings before taxes on income
        Income (loss) before (provision for) benefit from income taxes | Net loss before tax
        Profit on ordinary activities before taxation | Loss from continuing operations before income tax
        Income before income tax (expense) benefit | Profit before tax from continuing operations
        Income before income taxes and income from equity method investments | Pre-tax profit
        Income before income taxes and discontinued operations | Net income before income taxes
        Loss for the year before income tax | Earnings before income taxes and minority interest
        Income before taxes and non-controlling interest | Profit before income and social contribution taxes
        四、利润总额（亏损总额以“－”号填列） | 繼續營業單位稅前淨利 | 除稅前溢利 | 除所得稅前（虧損）／溢利
        稅前淨利（淨損） | 税前利润 | 來自持續經營業務的除稅前溢利 | 除稅前利潤 | 三、亏损总额 | 所得稅前利潤
    """,
    "income_tax": """
        Provision for (benefit from) income taxes | Income tax (expense)/benefit | Taxation | Tax on profit
        Benefit from (provision for) income taxes | Income tax expense (recovery) | Tax (charge)/credit
        Income tax benefit/(expense) | Taxes on income | Tax on loss on ordinary activities | Income taxes
        (Provision) benefit for income taxes | Income tax expense attributable to continuing operations
        Income tax (provision) benefit | Total income tax expense (benefit) | Applicable income taxes
        Provision for taxes | Income tax credit / expense | Income and mining tax expense | Taxation charge
        Income tax expense on continuing operations | Total tax expense | Provision for income tax expense
        Income tax expense relating to ordinary activities | Federal and state income taxes
        减：所得税费用 | 所得稅（費用）利益 | 所得稅開支 | 稅項 | 所得稅抵免／（開支） | 减：所得税
        利得稅開支
    """,
    "net_income": """
        Net (loss) income | Net income/(loss) | Profit for the financial year | (Loss)/profit for the period
        Net income including noncontrolling interest | Consolidated net earnings | Net profit after tax
        Net loss and comprehensive loss | Net loss and comprehensive loss for the year | Loss for the year
        Net income and comprehensive income | Profit after taxation | Net loss for the year | Net profit
        Profit after income tax expense for the year | Net earnings (loss) for the period
        Loss for the year after income tax | Profit for the year and total comprehensive income
        Loss and total comprehensive loss for the year | Net profit for the period after tax
        Net income before attribution of noncontrolling interests | Loss after tax for the year
        Net profit/(loss) after income tax expense | Profit for the 52 weeks | Total loss for the year
        五、净利润（净亏损以“－”号填列） | 本期淨利（淨損） | 本年度淨利 | 年內溢利 | 年度（虧損）／溢利
        期內虧損 | 本年度溢利 | 本期淨損 | 年內虧損及全面虧損總額 | 四、净亏损 | 年度盈利 | 净(亏损)/利润
    """,
    "cash_and_equivalents": """
        Cash and cash equivalents (Note 4) | Cash & cash equivalents | Cash at bank and in hand | Cash
        Cash and short-term deposits | Cash and temporary cash investments | Cash and bank balances
        Cash and cash items | Cash on hand and at bank | Cash and cash equivalents, unrestricted
        Cash and cash equivalents ($120 and $95 related to VIEs) | Cash and cash equivalents, net
        货币资金 | 現金及約當現金 | 現金及現金等價物 | 銀行結餘及現金 | 現金及現金等值項目 | 現金和現金等價物
    """,
    "total_current_assets": "Total Current Assets | Current assets, total | 流动资产合计 | 流動資產總值",
    "total_assets": "TOTAL ASSETS | Total assets (a) | 资产总计 | 資產總值 | 總資產",
    "total_liabilities": "Total Liabilities | Total consolidated liabilities | 负债合计 | 負債總額 | 總負債",
    "total_equity": """
        Total stockholders’ equity (deficit) | Total (deficit) equity | Total shareholders' (deficit)/equity
        Total equity / (deficiency) | Total shareowners' equity | Total partners' capital | Total deficit
        Total stockholders' deficit | Total shareholders’ funds | Total net assets | Total members’ equity
        Total equity attributable to owners of the parent | Total shareholders' deficiency
        Total stockholders' equity and noncontrolling interests | Total equity and reserves | Net assets
        所有者权益（或股东权益）合计 | 股东权益合计 | 權益總額 | 權益總計 | 總權益 | （虧絀）／權益總額
    """,
    "operating_cash_flow": """
        Net cash (used in)/provided by operating activities
        Net cash flows from/(used in) operating activities | Net cash inflow from operating activities
        Cash flow from operating activities | Net operating cash flows
        Total cash provided by operating activities | Net cash from operations | Net cash used in operations
        Net cash (outflow)/inflow from operating activities | Cash flows provided by operating activities, net
        Net cash generated from / (used in) operating activities (A)
        Net cash absorbed by operating activities | Net cash provided by (required for) operating activities
        Net cash flows relating to operating activities | Cash provided from operating activities
        Net cash provided by or used in operating activities | Net cash flow arising from operating activities
        Net cash consumed by operating activities
        经营活动产生的现金流量净额 | 经营活动产生/(使用)的现金流量净额 | 營業活動之淨現金流入（出）
        經營活動所得現金淨額 | 經營活動（所用）／所得現金流量淨額 | 經營業務產生之現金淨額
        來自經營活動的現金淨額
    """,
    "investing_cash_flow": """
        Net cash (used in) provided by investing activities | Cash used for investing
        Net investing cash flows | Net cash outflow from investing activities
        Net cash flows used in investment activities | Net cash required for investing activities
        Net cash used in investing
        投资活动使用的现金流量净额 | 投資活動之淨現金流出 | 投資活動（所用）／所得現金淨額
        用於投資活動的現金淨額
    """,
    "financing_cash_flow": """
        Net cash provided by (used for) financing activities | Net cash used in financing
        Cash from financing | Net cash inflow/(outflow) from financing activities
        Net cash flows from finance activities
        筹资活动产生的现金流量净额 | 籌資活動之淨現金流入（流出） | 融資活動所用現金淨額
        理財活動之淨現金流出
    """,
}

NOT_CONCEPTS = {
    "income_statement": """
        Total revenue and other income | Other operating income | Deferred revenue | Total costs and expenses
        Earnings before interest and taxes | Profit before finance costs and tax | Interest income
        Net income attributable to noncontrolling interests | Net income per share | Net interest income
        Income tax relating to items that may be reclassified | Total comprehensive income for the year
        Profit before tax from discontinued operations | Net income from discontinued operations before tax
        二、营业总成本 | 加：营业外收入 | 归属于母公司所有者的净利润 | 1.持续经营净利润 | 其他收益
        税金及附加
    """,
    "balance_sheet": """
        Restricted cash | Total assets less current liabilities | Net current assets | Other current assets
        Total other liabilities | Other equity | Equity method investments | Non-controlling interests
        归属于母公司所有者权益合计 | 其他流动资产 | 少数股东权益 | 資產總值減流動負債
    """,
    "cash_flow": """
        Other operating activities | Other investing activities, net | Other financing activities
        Net cash used in operating activities of discontinued operations | Non-cash financing activities
        Operating cash flows before movements in working capital | Operating cash flows from operating leases
        经营活动现金流入小计 | 支付其他与投资活动有关的现金 | 營運產生之現金流入
    """,
}


def split(text):
    return [label.strip() for line in text.strip().splitlines() for label in line.split("|")]


def named(kind, *labels):
    """The row, counted from 1, that each concept takes from a statement with these labels."""
    rows = [(label, 1000 * number) for number, label in enumerate(labels, 1)]
    facts = read(statement(TITLES[kind], ("Sundry", 777), *rows), size=(900, 1200)).facts
    return {fact.concept: fact.amount // 1000 for fact in facts if fact.year == "2024"}


@pytest.mark.parametrize("concept", LABELS)
def test_usual_labels_are_known(concept):
    kind = RULES.concepts.concepts[concept].statement
    assert [label for label in split(LABELS[concept]) if concept not in named(kind, label)] == []


@pytest.mark.parametrize("kind", NOT_CONCEPTS)
def test_their_lookalikes_are_left_alone(kind):
    assert [label for label in split(NOT_CONCEPTS[kind]) if named(kind, label).keys() & LABELS.keys()] == []


@pytest.mark.parametrize(
    ("concept", "labels", "row"),
    [
        ("revenue", "Net sales | Membership fees | Total revenue", 3),
        ("revenue", "Net sales | Membership and other income | Total revenues", 3),
        ("revenue", "Revenue | Other income | Total revenue and other income", 1),
        ("revenue", "Sales of products | Sales of services | Total revenues", 3),
        ("revenue", "Net product sales | Net service sales | Total net sales", 3),
        ("revenue", "一、营业总收入 | 其中：营业收入 | 利息收入", 2),
        ("cost_of_revenue", "Cost of products | Cost of services | Research", None),
        ("cost_of_revenue", "Cost of goods sold | Cost of services | Total cost of revenues", 3),
        ("cost_of_revenue", "Net sales | Merchandise costs | Selling", 2),
        (
            "net_income_to_owners",
            "Net income | Noncontrolling interests | Net income attributable to Acme",
            3,
        ),
        ("net_income_to_owners", "Income taxes | Net income", 2),
        ("net_income_to_owners", "Net income | Noncontrolling interests", None),
        ("operating_income", "Total operating income | Operating expenses | Operating profit", 3),
        ("operating_income", "Total operating income | Total operating expenses | Profit before tax", None),
        ("income_before_tax", "Profit before exceptional items and tax | Exceptional | Profit before tax", 3),
        (
            "income_before_tax",
            "Profit before tax | Tax | Net income | Other comprehensive income before tax",
            1,
        ),
        (
            "income_tax",
            "Income before taxes | Current income tax | Deferred income tax | Total income tax",
            4,
        ),
        ("income_tax", "Loss before tax | Taxation | Loss for the year | Hedges | Income tax", 2),
        ("income_tax", "Profit before tax | Tax expense | Profit for the year | Hedges | Income tax", 2),
        ("income_tax", "Translation loss | Loss before tax | Income tax", 3),
        ("income_tax", "Federal income taxes | State income taxes | Provision for income taxes", 3),
        ("income_tax", "Sales | Taxes | Income before income taxes | Income taxes", 4),
        ("net_income", "Net income | Less: noncontrolling interests | Net income attributable to Acme", 1),
        ("net_income", "Income before taxes | Income taxes | Net income attributable to Acme", 3),
        ("net_income", "Profit after tax | Loss from discontinued operations | Profit for the year", 3),
        ("net_income", "Net income | Basic | Other comprehensive income | Net income", 1),
        (
            "net_income",
            "Net profit | Owners of the parent | Non-controlling interests | Profit for the year",
            1,
        ),
        ("net_income", "Net income before taxes | Income taxes | Net income", 3),
        ("net_income", "Net loss before tax and minority interests | Income taxes | Net loss", 3),
        ("total_equity", "Total Acme stockholders' equity | Noncontrolling interests | Total equity", 3),
        (
            "total_equity",
            "Total Acme shareholders' equity | Minority interests | Total shareholders' equity",
            3,
        ),
        ("total_equity", "Net assets | Share capital | Reserves | Total equity", 4),
        ("total_equity", "Total equity | Loans | Total equity and liabilities", 1),
        ("total_equity", "Total mezzanine equity | Common stock | Total stockholders' deficit", 3),
        ("total_equity", "歸屬於母公司業主之權益合計 | 非控制權益 | 權益總計", 3),
        ("total_assets", "Total assets | Loans | Total liabilities and equity | Leases | Total assets", 1),
        (
            "operating_cash_flow",
            "Cash generated from operations | Interest paid | Net cash from operating activities",
            3,
        ),
        (
            "operating_cash_flow",
            "Cash flows from operating activities | Income taxes paid | Cash flows from operating activities",
            3,
        ),
        (
            "operating_cash_flow",
            "Net cash provided by operating activities - continuing operations"
            " | Net cash used in operating activities - discontinued operations | Capital expenditure",
            None,
        ),
    ],
)
def test_the_rows_around_a_label_decide(concept, labels, row):
    assert named(RULES.concepts.concepts[concept].statement, *split(labels)).get(concept) == row


@pytest.mark.parametrize(
    ("kind", "titles"),
    {
        "income_statement": """
            CONSOLIDATED STATEMENTS OF OPERATIONS AND COMPREHENSIVE LOSS | Statement of Consolidated Income
            Consolidated Statements of (Loss) Earnings | Group profit and loss account | INCOME STATEMENTS
            Consolidated Statement of Profit or Loss and Other Comprehensive Income | Statements of Earnings
            Consolidated Statements of Net Loss and Comprehensive Loss
            Consolidated Statements of Income and Retained Earnings | Consolidated Statement of Profit & Loss
            Consolidated Statements of Loss and Other Comprehensive Loss
            Consolidated Statements of Income/(Loss)
            Consolidated Statements of Operations, Comprehensive Loss and Deficit
            1. Consolidated income statement
            Consolidated Statement of Income for the Years Ended December 31 | U.S. GAAP Income Statement
            3、合并利润表 | 合并年初到报告期末利润表 | 綜合損益及其他全面收益表 | 合併損益表
            合并及公司利润表
        """,
        "comprehensive_income": """
            Consolidated Statements of Comprehensive (Loss) Income
            合併綜合損益表 | 綜合全面收益表
        """,
        "balance_sheet": """
            Consolidated Statements of Financial Condition | Consolidated and Company Balance Sheets
            Consolidated statement of financial position as at 30 June 2022 | Balance sheet - Group
            Consolidated Balance Sheets — (Continued)
            綜合財務狀況表（續） | （一）合并资产负债表 | 合併資產負債表 | 合并及母公司资产负债表
            簡明綜合財務狀況報表
        """,
        "cash_flow": """
            Statements of Consolidated Cash Flows | Group cash flow statement | CASH FLOWS STATEMENTS
            Consolidated Statement of Cashflows | Consolidated Statements of Changes in Cash Flows
            合并现金流量表 | 綜合現金流量表 | 5、合并年初到报告期末现金流量表 | 綜合現金流動表
        """,
        None: """
            Notes on the income statement | Off-Balance Sheet Arrangements | Balance Sheet Components
            Supplemental Cash Flow Information
            资产负债表日后事项 | 现金流量表补充资料
        """,
    }.items(),
    ids=lambda value: value if value in RULES.statements.statements else "",
)
def test_usual_titles_are_known(kind, titles):
    known = Titles(RULES)
    assert [title for title in split(titles) if known.statement_of(title) != kind] == []


@pytest.mark.parametrize(
    ("scale", "phrases"),
    {
        1: "单位：元 币种：人民币 | (Expressed in Canadian dollars) | ($, except shares in thousands)",
        10**3: """
            $'000 | £000 | US$’000 | RMB’000 | (000s omitted) | (in thousands, except per share data) | $000s
            單位：新台幣仟元 | 人民币千元 | 千港元
            (Dollars and shares in thousands) | R'000 | €k | $ 000 | (In thousands of Canadian dollars)
            (Amounts in 000's) | NZ$000
        """,
        10**4: "单位：万元 | 金额单位：人民币万元",
        10**6: """
            (Millions) | $m | US$M | £ million | (In millions, except number of shares which are in thousands)
            (Shares in thousands, dollars in millions) | (Millions of yen) | EURm
            人民幣百萬元
            A$m | $ MM
            (In millions, except share amounts which are reflected in thousands, and per share amounts)
            SEK M | (Except per share amounts, in millions) | (Dollars in millions, shares in thousands) | $'m
        """,
        10**7: "(₹ in crore) | Rs. Crores",
        10**9: "(Billions of yen) | €bn",
    }.items(),
    ids=lambda value: str(value) if isinstance(value, int) else "",
)
def test_usual_units_are_known(scale, phrases):
    fold = wording(RULES.labels).fold
    assert [phrase for phrase in split(phrases) if scale_in(fold(phrase), RULES.units) != scale] == []


def test_the_shipped_schemas_are_those_of_the_models():
    assert {path.name: path.read_text(encoding="utf-8") for path in FOLDER.iterdir()} == schema_files()
